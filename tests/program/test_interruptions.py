import json
import random
import resource
import signal
import time
from xml.etree import ElementTree

import numpy as np
import pytest

STEPS = 600
DECK = {"Mesh": {"Cells": [6, 6], "Periodic": ["x", "y"]},
        "Physics": {"gas": {"Type": "Fluid", "Mass": 1}},
        "Initial Conditions": {"gas.n": "1 + 0.1*sin(2*pi*x)", "gas.p": "1 + 0.01*cos(2*pi*y)"},
        "Time": {"Final Time": STEPS / 200, "Time Step": 1 / 200},
        "Output": {"Interval": 0.02, "Checkpoint Interval": 0.015,
                   "Samples": {"line": {"From": [0.1, 0.2], "To": [0.9, 0.7], "Count": 40}}}}


def wait_for_rows(process, folder, rows):
    history = folder / "history.csv"
    while process.poll() is None and not (history.exists() and history.read_bytes().count(b"\n") > rows):
        time.sleep(0.002)


def assert_same_results(folder, whole):
    for name in ("history.csv", "line.csv"):
        tables = [np.loadtxt(where / name, delimiter=",", skiprows=1) for where in (folder, whole)]
        np.testing.assert_allclose(*tables, rtol=0, atol=1e-12)
    assert (folder / "fields.pvd").read_text() == (whole / "fields.pvd").read_text()
    for entry in ElementTree.parse(folder / "fields.pvd").iter("DataSet"):
        for piece in ElementTree.parse(folder / entry.get("file")).iter("Piece"):
            assert (folder / "fields" / piece.get("Source")).read_bytes().endswith(b"</VTKFile>\n")


def test_a_run_killed_at_random_moments_ends_at_the_same_answer(larmor):
    folder, chance = larmor.folder / "out", random.Random(1)
    kills = 0
    for rows in sorted(chance.sample(range(3, STEPS - 100), 12)):
        process = larmor.start(DECK, "out", *["--restart"] * folder.exists())
        wait_for_rows(process, folder, rows)
        time.sleep(chance.uniform(0, 0.01))
        process.kill()
        assert process.communicate()[1] == ""
        kills += process.returncode == -signal.SIGKILL
    assert kills >= 6
    assert_same_results(larmor.run(DECK, "out", "--restart", ranks=2), larmor.run(DECK, "whole"))


@pytest.mark.parametrize("name, ranks", [("SIGTERM", 1), ("SIGUSR1", 1), ("SIGUSR1", 2)])
def test_a_signal_ends_the_run_with_a_checkpoint(larmor, name, ranks):
    endless = DECK | {"Time": DECK["Time"] | {"Final Time": 1e6}, "Output": {}}
    process = larmor.start(endless, "out", ranks=ranks)
    wait_for_rows(process, larmor.folder / "out", 10)
    process.send_signal(getattr(signal, name))
    assert process.wait(60) == 0
    summary = json.loads((larmor.folder / "out/summary.json").read_text())
    assert (summary["status"], summary["interrupted_by"]) == ("interrupted", name)
    endless["Time"]["Final Time"] = (summary["steps"] + 5) / 200
    steps = np.loadtxt(larmor.run(endless, "out", "--restart") / "history.csv", delimiter=",", skiprows=1)[:, 0]
    assert list(steps) == list(range(summary["steps"] + 6))


@pytest.mark.parametrize("share", [0.01, 0.5, 0.999])
def test_a_disk_that_fills_up_leaves_the_last_checkpoint_whole(larmor, share):
    deck = DECK | {"Mesh": DECK["Mesh"] | {"Cells": [96, 96]}, "Time": {"Final Time": 1, "Time Step": 2e-4},
                   "Output": {"Checkpoint Interval": 2e-4, "Fields": False}}
    process = larmor.start(deck, "out")
    folder = larmor.folder / "out"
    wait_for_rows(process, folder, 3)
    room = int(share * (folder / "checkpoint.h5").stat().st_size)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
    assert "cannot write" in process.communicate(timeout=60)[1]
    assert process.returncode == 3 and not list(folder.glob("*.part"))
    failed = json.loads((folder / "summary.json").read_text())
    deck["Time"]["Final Time"] = failed["time"] + 2e-4
    larmor.run(deck, "out", "--restart")
    assert json.loads((folder / "summary.json").read_text())["steps"] == failed["steps"] + 1
