"""seeds.py FOLDER: writes a few valid files of each format into FOLDER/FORMAT."""

import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "python/files"))
import writers

ARRAYS = {
    "scalar": np.array(1.5),
    "empty": np.zeros((0, 2), np.int16),
    "matrix": np.ones((2, 3), ">u4", order="F"),
}
RECORDS = [writers.params_record(version, ARRAYS["matrix"]) for version in writers.PARAMS_VERSIONS]
SEEDS = {
    "npy": [
        *map(writers.npy, ARRAYS.values()),
        writers.npy_with_comment(ARRAYS["empty"], "# a note\n# longaxis.missing: -1 logical"),
    ],
    "params": [writers.params(RECORDS), writers.params(RECORDS[-1:], ["weight"])],
    "safetensors": [
        writers.safetensors(ARRAYS, __metadata__={"a": [None, True, -1, 0.5]}),
        writers.safetensors(ARRAYS, __metadata__={"longaxis.missing:empty": "-1 logical"}),
    ],
}

for name, seeds in SEEDS.items():
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True, exist_ok=True)
    for index, contents in enumerate(seeds):
        (folder / f"seed-{index}").write_bytes(contents)
