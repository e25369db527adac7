"""Whole jobs, beside the tools of their fields.

jobs.py NAME TOOL FOLDER makes one measurement, or with the tool "make" the job's file.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import array_jobs
import file_jobs
import genotype_jobs
import longaxis as lx
import numpy as np
from job import Job
from measure import Measurement, timed

BUDGET = 512 * 2**20
JOBS = file_jobs.JOBS | genotype_jobs.JOBS | array_jobs.JOBS


def _measure(job: Job, tool: str, path: Path) -> Measurement:
    files = [path / f"{name}.npy" for name in job.arrays]
    ours: list[Any] = [lx.load(file, "r") for file in files] or [path]
    if tool == "longaxis":
        lx.set_memory_limit(BUDGET)
        for mapped in ours[: len(files)]:
            lx.sum(mapped)  # so that its pages do not count as extra memory
        return timed(job.ours, ours)
    theirs = [np.load(file) for file in files] or [path]
    job.check(job.ours(*ours), job.peers[tool](*theirs))
    return timed(job.peers[tool], theirs)


def main(name: str, tool: str, folder: str) -> None:
    job = JOBS[name]
    path = Path(folder, job.file)
    if tool == "make":
        job.make(path)
    else:
        print(json.dumps(asdict(_measure(job, tool, path))))


if __name__ == "__main__":
    main(*sys.argv[1:])
