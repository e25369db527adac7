"""Runs the code in the README and docs/. A page's samples in one language make one program."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]
sys.path.append(str(ROOT / "tests/python/files"))
from writers import bed  # noqa: E402

SAMPLES = {}
STUDY = ROOT / "docs/association.md"
TUTORIALS = {name: ROOT / f"docs/tutorial-{name}.md" for name in ("r", "jvm", "shell")}
# The generator makes tests of the reference's examples, and tests/r runs the study.
TESTED_APART = {ROOT / "docs/operators.md", STUDY, *TUTORIALS.values()}


def blocks_of(page):
    """The language and the text of each."""
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


for path in (ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - TESTED_APART)):
    for language, code in blocks_of(path):
        if language not in ("sh", "json", "text", "console"):
            SAMPLES.setdefault((path.stem, language), []).append(code)

# For samples that print nothing: what comes before them, what comes after, and what that prints.
FRAMES = {
    ("README", "r"): ("", 'cat("person", which.max(abs(pca$x[, 1])))', ["person 151"]),
    ("c", "c"): (
        "lx_array x, result; LX_TRY(lx_arange(lx_int(3), NULL, &x));",
        "show(total); show(result);",
        ["topk: k is 10, but axis 0 of shape (3) has 3 elements", "arr_0", "dose", "3", "5"],
    ),
    ("cuda", "c"): (
        "const lx_dim_t size = 1000;",
        "lx_array picked, same; LX_TRY(lx_take(x, indices, NULL, &picked)); show(on_host);"
        "LX_TRY(lx_equal(lx_array_value(picked), lx_array_value(values), NULL, &same));"
        "LX_TRY(lx_sum(same, NULL, &same)); show(same);",
        ["\n10\n"],
    ),
    ("files", "c"): (
        "const lx_dim_t size = 3;",
        'LX_TRY(lx_load("sums.npy", NULL, &sums)); show(sums);',
        ["[ 3.0 12.0 16.0]"],
    ),
    ("gradients", "c"): (
        "lx_array data; LX_TRY(lx_arange(lx_float(3), NULL, &data));",
        "printf(\"errors: '%s'\", lx_last_error());",
        ["errors: ''"],
    ),
    ("java", "scala"): ("", "println(sums)", ["36", "60"]),
    ("spark", "scala"): (
        "import java.nio.file.Path\n"
        'val spark = org.apache.spark.sql.SparkSession.builder().master("local[2]").getOrCreate()\n'
        "val sc = spark.sparkContext\n"
        "org.longaxis.Longaxis.setThreads(7)\n"
        'spark.range(3).selectExpr("id + 40 person", "array(3 * id, 4 * id) features")'
        '.write.parquet("people")\n'
        "val weights = org.longaxis.scaladsl.NDArray.arange(3.0)",
        'println(best.indices.toArray[Long].take(2).mkString(" then "))\n'
        'val last = spark.read.parquet("pcs").where("person = 42").head()\n'
        'println(s"${last.getDouble(1).round} on ${org.longaxis.Longaxis.threads} threads")\n'
        "sc.stop()",
        ["150 then 0", "5 on 7 threads"],
    ),
}

C_START = """#include <longaxis.h>
#include <stdio.h>
void show(lx_array x) { const char* text; if (lx_array_text(x, &text) == LX_OK) puts(text); }
"""
JAVA = ["java", "--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"]


def output_of(*command):
    return subprocess.check_output(command, text=True)


def run_compiled(name, start, samples, *compiler):
    body = re.sub(r"#include.*", "", "\n".join(samples))
    Path(name).write_text(f"{start}int main(void) {{\n{body}\n}}\n")
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "longaxis"))
    output_of(*compiler, "-Werror=unused-result", name, *flags)
    return output_of("./a.out")


def run_c(samples):
    return run_compiled("sample.c", C_START, samples, "cc", "-std=c99", "-pedantic-errors")


def run_cpp(samples):
    start = "#include <iostream>\n#include <longaxis.hpp>\n"
    return run_compiled("sample.cpp", start, samples, "c++", "-std=c++17")


def run_java(samples):
    """The first is a whole program, and each of the others stands alone."""
    _, first, *others, _ = samples
    rest = "".join(f"{{\n{sample}}}\n" for sample in others)
    start = "import java.nio.file.Path;\nimport java.util.*;\nimport org.longaxis.*;\n"
    Path("First.java").write_text(first)
    Path("Rest.java").write_text(
        f"{start}class Rest {{ public static void main(String[] a) {{{rest}}}}}"
    )
    return output_of(*JAVA, "First.java") + output_of(*JAVA, "Rest.java")


def run_scala(samples):
    body = "\n".join(samples).replace("/data/", "")
    Path("Sample.scala").write_text(f"@main def sample(): Unit = {{\n{body}\n}}\n")
    output_of(*JAVA, "dotty.tools.dotc.Main", "-usejavacp", "-no-indent", "Sample.scala")
    return output_of(*JAVA, "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "sample")


def run_perl(samples):
    Path("sample.pl").write_text("\n".join(samples))
    return output_of("perl", "sample.pl")


def run_r(samples):
    Path("sample.R").write_text("\n".join(samples))
    return output_of("Rscript", "sample.R")


RUNNERS = {
    "c": run_c,
    "cpp": run_cpp,
    "java": run_java,
    "scala": run_scala,
    "perl": run_perl,
    "r": run_r,
}
# Lines that print, and end in a comment that says what.
PROMISES = {
    "cpp": r"std::cout.*// (.+)",
    "java": r"println.*// (.+)",
    "perl": r"^say .*  # (.+)",
    "r": r"  # (\d[\d.]*)",
}


@pytest.fixture
def folder_with_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("CLASSPATH", os.environ["CLASSPATH"] + ":.")
    np.save("scores.npy", np.array([3.0, 9, 4]))
    genotypes = np.zeros((200, 3), np.int8)
    genotypes[150], genotypes[0, 2] = 2, -1
    np.save("genotypes.npy", genotypes)
    bed(Path("genotypes.bed"), genotypes)


@pytest.mark.parametrize(("page", "language"), SAMPLES)
def test_samples_run_and_print_what_they_say(page, language, folder_with_data):
    samples = SAMPLES[page, language]
    before, after, wanted = FRAMES.get((page, language)) or (
        "",
        "",
        re.findall(PROMISES[language], "".join(samples), re.MULTILINE),
    )
    printed = RUNNERS[language]([before, *samples, after])
    assert wanted
    pattern = ".*".join(rf"(?<![\d.]){re.escape(each)}(?!\d)" for each in wanted)
    assert re.search(pattern, printed, re.DOTALL), f"{wanted} are not in {printed}"


def replay(transcript):
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$).*\n)*)", transcript, re.MULTILINE)
    assert steps
    for line, shown in steps:
        done = subprocess.run(shlex.split(line), capture_output=True, encoding="utf-8")
        assert done.stdout + done.stderr == shown, line


def test_the_commands_print_what_is_shown(folder_with_data):
    replay("".join(text for _, text in blocks_of(ROOT / "docs/command.md")))


@pytest.mark.parametrize("page", ["jvm", "shell"])
def test_a_tutorial_at_the_prompt_prints_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in blocks_of(TUTORIALS[page]):
        if language == "java":
            Path(re.search(r"public class (\w+)", text)[1] + ".java").write_text(text)
        elif language == "sh":
            output_of("sh", "-ec", text)
        else:
            replay(text)


def test_the_r_tutorial_prints_what_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples = [text for _, text in blocks_of(TUTORIALS["r"])]
    shown = re.findall(r"^#> (.*)", "".join(samples), re.MULTILINE)
    assert [line.rstrip() for line in run_r(samples).splitlines()] == shown


def test_ignoring_a_status_is_warned_of(folder_with_data):
    for compiler in (["cc", "-std=c99"], ["c++", "-std=c++11"], ["c++", "-std=c++17"]):
        run_compiled("sample.c", C_START, ["lx_release(NULL);"], *compiler)
        with pytest.raises(subprocess.CalledProcessError):
            run_compiled("sample.c", C_START, ["lx_seed(1);"], *compiler)


def test_the_study_is_listed_as_it_runs():
    program = (ROOT / "examples/r/association.R").read_text("utf-8")
    assert f"```r\n{program[program.index('library(') :]}```" in STUDY.read_text("utf-8")
