import json
import random
import resource
import signal
import subprocess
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


@pytest.mark.parametrize("name, ranks", [("SIGTERM", 1), ("SIGINT", 1), ("SIGHUP", 1), ("SIGXCPU", 1), ("SIGUSR1", 2),
                                         ("SIGUSR2", 2)])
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


def test_a_run_under_nohup_outlives_its_terminal_but_not_a_closed_pipe(larmor):
    deck = DECK | {"Time": {"Final Time": 20, "Time Step": 1 / 200}, "Output": {}}
    with subprocess.Popen(["nohup", *larmor.command(deck, "out")], stdout=subprocess.PIPE) as process:
        while b"%" not in process.stdout.readline():
            assert process.poll() is None
        process.send_signal(signal.SIGHUP)
        process.stdout.close()
        assert process.wait(60) == 0
    assert json.loads((larmor.folder / "out/summary.json").read_text())["interrupted_by"] == "SIGPIPE"
    assert (larmor.folder / "out/checkpoint.h5").exists()


def test_a_signal_fails_a_steady_solve(larmor):
    deck = {"Mesh": {"Cells": [40, 40], "Periodic": ["x", "y"]},
            "Physics": {"c": {"Type": "Scalar", "diffusion": {"Flux_x": "-1e-3*dx(c.u)"},
                              "growth": {"Source": "2 + sin(100*c.u + 50*x*y)"}}}}
    with subprocess.Popen(larmor.command(deck, "out"), stdout=subprocess.PIPE) as process:
        while b"Newton step" not in process.stdout.readline():
            assert process.poll() is None
        process.terminate()
        assert process.wait(60) == 3
    summary = json.loads((larmor.folder / "out/summary.json").read_text())
    assert (summary["status"], summary["interrupted_by"]) == ("interrupted", "SIGTERM")


@pytest.mark.parametrize("full, outputs", [("history.csv", {}), ("fields.pvd", {"Interval": 1e-6})])
def test_a_disk_that_fills_up_leaves_whole_rows_and_a_valid_index(larmor, full, outputs):
    deck = {"Mesh": {"Cells": [1], "Periodic": ["x"]}, "Physics": {"c": {"Type": "Scalar", "d": {"Source": 1}}},
            "Time": {"Final Time": 1, "Time Step": 1e-6}, "Output": outputs}
    process = larmor.start(deck, "out")
    folder = larmor.folder / "out"
    wait_for_rows(process, folder, 100)
    room = (folder / full).stat().st_size + 20_011
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
    assert f"cannot write {folder / full}" in process.communicate(timeout=60)[1]
    assert (folder / "history.csv").read_text().endswith("\n") and not list(folder.rglob("*.larmor-draft"))
    for entry in ElementTree.parse(folder / "fields.pvd").iter("DataSet"):
        assert (folder / entry.get("file")).exists()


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
    assert process.returncode == 3 and not list(folder.glob("*.larmor-draft"))
    failed = json.loads((folder / "summary.json").read_text())
    deck["Time"]["Final Time"] = failed["time"] + 2e-4
    larmor.run(deck, "out", "--restart")
    assert json.loads((folder / "summary.json").read_text())["steps"] == failed["steps"] + 1
