"""Whole jobs on a .bed file, beside plink2."""

import os
import subprocess
from pathlib import Path

import longaxis as lx
import numpy as np
from job import Job

PEOPLE, VARIANTS, POPULATIONS, COMPONENTS = 20_000, 50_000, 12, 10
DRIFT = 0.02  # Wright's F between the populations


def _make_bed(path: Path) -> None:
    """Populations of unequal sizes by the model of Balding and Nichols, with 1% missing."""
    random = np.random.default_rng(1)
    sizes = np.arange(1, POPULATIONS + 1)
    population = random.choice(POPULATIONS, PEOPLE, p=sizes / sizes.sum())
    with path.open("wb") as bed:
        bed.write(b"\x6c\x1b\x01")
        for ancestral in random.uniform(0.05, 0.95, VARIANTS):
            weights = np.array([ancestral, 1 - ancestral]) * (1 - DRIFT) / DRIFT
            share = random.beta(weights[0], weights[1], POPULATIONS).astype(np.float32)[population]
            draws = random.random(PEOPLE, np.float32) / 0.99
            codes = 2 * (draws > share**2).astype(np.uint8) + (draws > 1 - (1 - share) ** 2)
            codes[draws >= 1] = 1
            bed.write(codes[::4] | codes[1::4] << 2 | codes[2::4] << 4 | codes[3::4] << 6)
    path.with_suffix(".fam").write_text("".join(f"0 p{i} 0 0 1 -9\n" for i in range(PEOPLE)))
    path.with_suffix(".bim").write_text("".join(f"1 v{i} 0 {i + 1} A C\n" for i in range(VARIANTS)))


def _plink2(path: Path, *options: str) -> Path:
    stem = str(path.with_suffix(""))
    # Debian's would otherwise take the reference BLAS.
    variables = os.environ | {"LD_LIBRARY_PATH": os.environ["PLINK_LIBRARIES"]}
    common = ["--bfile", stem, "--out", stem, "--threads", str(lx.threads()), "--silent"]
    subprocess.run(["plink2", *common, *options], check=True, env=variables)
    return path


def _frequencies(path: Path) -> lx.Array:
    return lx.evaluate(lx.mean(lx.load(path, "r"), axis=0, skip=-1) / 2)


def _check_frequencies(ours: lx.Array, path: Path) -> None:
    theirs = np.loadtxt(path.with_suffix(".afreq"), usecols=4)
    np.testing.assert_allclose(np.from_dlpack(ours), theirs, 1e-5)  # it prints six digits


def _components(path: Path) -> lx.Array:
    g = lx.load(path, "r")
    means = lx.mean(g, axis=0, skip=-1, dtype=lx.float32)
    scaled = lx.where(g < 0, 0, (g - means) / lx.sqrt(means * (1 - means / 2)))
    return lx.truncated_svd(scaled, COMPONENTS)[0]


def _check_components(ours: lx.Array, path: Path) -> None:
    theirs = np.loadtxt(path.with_suffix(".eigenvec"), usecols=range(2, 2 + COMPONENTS))
    np.testing.assert_allclose(abs((np.from_dlpack(ours) * theirs).sum(0)), 1, 1e-5)


JOBS = {
    "allele_frequencies": Job(
        "allele frequencies of a .bed",
        "genotypes.bed",
        _make_bed,
        _frequencies,
        {"plink2": lambda path: _plink2(path, "--freq", "--memory", "640")},
        1,
        _check_frequencies,
    ),
    "pca": Job(
        "its first 10 principal components",
        "genotypes.bed",
        _make_bed,
        _components,
        {"plink2": lambda path: _plink2(path, "--pca", str(COMPONENTS), "approx")},
        3,
        _check_components,
    ),
}
