import matplotlib.image
import numpy as np
import pytest

from larmor_plot import figures
from larmor_plot.results import Run


def deck(cell_type, order, dimension=2):
    return {"Mesh": {"Cells": [3, 2][:dimension], "Periodic": ["x", "y"][:dimension], "Cell Type": cell_type},
            "Physics": {"Order": order, "gas": {"Type": "Fluid", "Mass": 1}},
            "Terms": {"*": "off"},
            "Initial Conditions": {"gas.n": "1 + x + 2*y", "gas.p": 1},
            "Time": {"Final Time": 1, "Time Step": 0.5},
            "Output": {"Interval": 0.5, "Integrals": {"=$\\odd{$": "t"}, "Quantities": {"clock": "t"},
                       "Samples": {"line": {"From": [0.1, 0.2], "To": [0.9, 0.2], "Count": 9},
                                   "point": {"From": [0.1, 0.2], "Count": 1},
                                   "plane": {"From": [0, 0], "To": [1, 0], "Count": 5, "Across": [0, 1], "Rows": 4}}}}


@pytest.mark.parametrize("cell_type, order", [("tensor", 1), ("tensor", 3), ("simplex", 1), ("simplex", 4)])
def test_triangles_of_the_fields_cover_the_mesh_once(larmor, cell_type, order):
    fields = Run(larmor.run(deck(cell_type, order), ranks=2)).fields(0.6)
    x, y = fields.table["x"], fields.table["y"]
    assert fields.time == 0.5 and np.allclose(fields.table["gas.n"], 1 + x + 2 * y)
    a, b, c = (x + 1j * y)[fields.triangles()].T
    assert abs(((b - a) * (c - a).conj()).imag).sum() / 2 == pytest.approx(1)


def test_runs_are_laid_over_each_other(larmor):
    runs = [larmor.run(deck("tensor", 2), "one"), larmor.run(deck("simplex", 1), "two")]
    figure = figures.sample({run.name: Run(run).samples()["line"] for run in runs}, figures.Choice(["*.n"], 1))
    (axes,) = figure.axes
    assert len(axes.lines) == 2 and all(np.allclose(line.get_ydata(), 1.4 + line.get_xdata()) for line in axes.lines)
    assert "=$\\odd{$" in Run(runs[0]).history()
    pictures = larmor.plot(*runs).stdout.split()
    assert [name.split("compared-")[1] for name in pictures] == [
        "history.png", "sample-line.png", "sample-plane.png", "sample-point.png", "fields.png"]
    assert all(matplotlib.image.imread(name).std() > 0.01 for name in pictures)


def test_a_run_in_1d_that_is_still_writing_is_drawn(larmor):
    flat = deck("tensor", 2, 1)
    del flat["Output"]["Samples"]
    folder = larmor.run(flat)
    with open(folder / "history.csv", "a") as file:
        file.write("3,1.5,0.")
    assert len(larmor.plot(folder).stdout.split()) == 2


def test_the_next_run_moves_the_pictures_but_not_a_users_own(larmor):
    folder = larmor.run(deck("tensor", 1))
    larmor.plot(folder, "--only", "gas.mass")
    matplotlib.image.imsave(folder / "plots/mine.png", np.eye(2))
    larmor.run(deck("tensor", 1))
    assert sorted(str(path.relative_to(folder)) for path in folder.rglob("*.png")) == [
        "earlier-1/plots/history.png", "plots/mine.png"]
    mine = (folder / "plots/mine.png").rename(folder / "plots/history.png").read_bytes()
    assert larmor.plot(folder).returncode == 2 and (folder / "plots/history.png").read_bytes() == mine


def test_mistakes_are_named(larmor):
    run = larmor.run(deck("tensor", 1))
    for arguments, words in (([larmor.folder], "no history.csv"), ([run, "--only", "q"], "q")):
        result = larmor.plot(*arguments)
        assert result.returncode == 2 and words in result.stderr
