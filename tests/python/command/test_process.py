"""How the command behaves in a terminal and in a pipe."""

import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import writers
from running import COMMAND, answer, empty_zarr, npy, refusal, run

HOSTILE = 'a\x1b]0;x\x07\x9b\x7f\u202e"\\\U0001f9ec\u00e9'
PROGRESS = rb"\r\x1b\[K\w+  \d+%  [\d.]+ [kMGT]?B/s  [\d:]+ left"


def endless():
    return empty_zarr((1 << 46,), (1 << 20,), "f4")


@pytest.mark.parametrize(
    ("arguments", "stop"),
    [
        (["stats"], signal.SIGINT),
        (["hist"], signal.SIGINT),
        (["top"], signal.SIGHUP),
        (["diff", "x.zarr"], signal.SIGINT),
        (["convert", "out.zarr", "-s", f":{1 << 40}"], signal.SIGINT),
        (["convert", "out.zarr", "-s", f":{1 << 40}"], signal.SIGTERM),
    ],
)
def test_a_terminal_shows_progress_until_a_signal_stops_it(arguments, stop):
    terminal, its_end = pty.openpty()
    process = subprocess.Popen(
        [COMMAND, arguments[0], endless(), *arguments[1:]],
        stdout=subprocess.PIPE,
        stderr=its_end,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    )
    os.close(its_end)
    shown = b""
    try:
        while not re.search(PROGRESS, shown):
            shown += os.read(terminal, 4096)
        process.send_signal(stop)
        assert (process.communicate(timeout=60)[0], process.returncode) == (b"", -stop)
    finally:
        process.kill()
    assert (shown + os.read(terminal, 1 << 16)).endswith(b"left\r\x1b[K")
    os.close(terminal)
    assert os.listdir() == ["x.zarr"]


def test_a_closed_pipe_ends_it_quietly():
    process = subprocess.Popen(
        [COMMAND, "head", endless(), "-n", str(1 << 40)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        restore_signals=False,  # as Python has it, SIGPIPE is ignored
    )
    assert process.stdout.readline().split() == [b"position", b"value"]
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (-signal.SIGPIPE, b"")


def test_output_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([COMMAND, "info", npy([1])], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, b"No space left" in done.stderr) == (2, True)


def test_names_stay_text():
    Path("x.safetensors").write_bytes(writers.safetensors({HOSTILE: np.ones(1)}))
    writers.bed(Path("g.bed"), np.int8([[1]]))
    Path("g.fam").write_text(f"f {HOSTILE} 0 0 1 -9\n", "utf-8")
    Path("g.bim").write_text(f"1 {HOSTILE} 0 9 A C\n", "utf-8")
    assert answer("info", "x.safetensors")["members"][0]["name"] == HOSTILE
    assert answer("top", "g.bed")["rows"][0]["column"] == HOSTILE
    shown = r'a\x1b]0;x\x07\xc2\x9b\x7f\xe2\x80\xae"' + "\\\U0001f9ec\u00e9"
    for arguments in (["info", "x.safetensors"], ["head", "g.bed"], ["stats", "g.bed", "-a", 0]):
        assert shown in run(*arguments, "LC_ALL=C")
        assert run(*arguments, "--json").isascii()
    assert shown in refusal("info", HOSTILE)
    assert r"'\xff\x0a'" in refusal("info", os.fsdecode(b"\xff\n"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "a command is needed"),
        (["sum", "x.npy"], "no command 'sum'"),
        (["stats", "x.npy", "--memory", "0.05G"], "less than 64M"),
        (["stats", "x.npy", "--memory", "2Q"], "not a size"),
        (["hist", "x.npy", "--high", "1e400"], "not a finite number"),
        (["convert", "x.npy", "-"], "standard output"),
        (["stats"], "FILE"),
        (["stats", "absent.npy"], "No such file"),
        (["stats", "x.npy", "--axis", "1"], "the shape is (2)"),
        (["head", "x.npy", "--rows", "-1"], "less than 0"),
        (["head", "x.npy", "--slice", "2"], "2"),
        (["hist", "x.npy", "--bins", "1e3"], "not a whole number"),
        (["diff", "x.npy", "x.npy", "--atol", "nan"], "not a finite number"),
        (["convert", "x.npy", "o.npy", "--dtype", "double"], "float64"),
        (["convert", "x.npy", "o.parquet"], "not written"),
    ],
)
def test_an_error_names_its_cause(arguments, cause):
    npy([1, 2])
    assert cause in refusal(*arguments)


def test_the_manual_page_has_every_command_and_option():
    page = (Path(__file__).parents[3] / "cli/longaxis.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  ([a-z]+) ", run("--help"), re.MULTILINE)
    assert len(commands) == 7
    assert all(f".SS {command}\n" in page for command in commands)
    helps = "".join(run(*words, "--help") for words in [[], *zip(commands, strict=True)])
    assert set(re.findall(r"--[a-z-]+", helps)) == set(re.findall(r"--[a-z-]+", page))
