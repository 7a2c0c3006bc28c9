"""Runs random decks, and compares each with itself: no exact solution is needed to find a wrong answer."""

import argparse
import copy
import csv
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from deck_dice import Deck, Draft, draw

Table = dict[str, list[float]]
# The largest differences, as shares of how much a field varies.
WITH_THE_SAME_STEPS, WITH_OTHER_STEPS, AT_A_JUMP = 1e-3, 0.02, 0.1
OUTER_GAUSS_POINT = {1: 0.5773502692, 2: 0.7745966692, 3: 0.8611363116, 4: 0.9061798459}  # By order, in [-1, 1].


class Stopped(Exception):
    """A run has ended with an error."""


@dataclass
class Result:
    history: Table
    first: Table
    last: Table
    at_nodes: tuple[Table, Table]  # The first and the last.
    summary: Deck


def read_table(path: Path) -> Table:
    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    return {name: [float(row[k]) for row in rows] for k, name in enumerate(header)}


def first_and_last(sample: Table) -> tuple[Table, Table]:
    first, last = ({key: [v for v, t in zip(column, sample["t"]) if t == time] for key, column in sample.items()}
                   for time in (sample["t"][0], sample["t"][-1]))
    return first, last


class Cores:
    """Ranks that share a core with another run wait for each other very long, so each run takes its own."""

    def __init__(self, count: int) -> None:
        self.count, self.free, self.queue = count, threading.Semaphore(count), threading.Lock()

    @contextmanager
    def taken(self, ranks: int) -> Iterator[None]:
        wanted = min(ranks, self.count)
        with self.queue:
            for _ in range(wanted):
                self.free.acquire()
        try:
            yield
        finally:
            self.free.release(wanted)


@dataclass
class Runner:
    larmor: str
    mpiexec: str
    folder: Path
    cores: Cores
    patience: float = 300

    def __call__(self, name: str, deck: Deck, *flags: str, ranks: int = 1) -> Result:
        self.folder.mkdir(parents=True, exist_ok=True)
        path, output = self.folder / f"{name}.yaml", self.folder / name
        path.write_text(json.dumps(deck, indent=1))
        launcher = [self.mpiexec, "-n", str(ranks)] if ranks > 1 else []
        environment = os.environ | {"TMPDIR": str(self.folder)}  # Open MPI's runs race for a shared one.
        try:
            with self.cores.taken(ranks):
                done = subprocess.run([*launcher, self.larmor, "run", path, "--output", output, *flags],
                                      capture_output=True, text=True, timeout=self.patience, env=environment)
        except subprocess.TimeoutExpired as error:
            raise Stopped(f"{name}: no end in {self.patience} s") from error
        if done.returncode != 0:
            raise Stopped(f"{name}: " + done.stderr[done.stderr.find("error"):].partition("\n")[0])
        first, last = first_and_last(read_table(output / "line.csv"))
        summary = json.loads((output / "summary.json").read_text())
        return Result(read_table(output / "history.csv"), first, last, first_and_last(read_table(output / "nodes.csv")),
                      summary)


def changed(deck: Deck, **lists: Deck) -> Deck:
    return copy.deepcopy(deck) | {name: deck.get(name, {}) | entries for name, entries in lists.items()}


def outer_nodes(deck: Deck) -> Deck:
    """A sample of the first and the last Gauss point of each cell along x."""
    cells = deck["Mesh"]["Cells"]
    inset = (1 - OUTER_GAUSS_POINT[deck["Physics"]["Order"]]) / 2
    ends = [[f"L*(shift + flip*{(cell + inset) / cells[0] - 0.5})", *(f"{inset / count}*L" for count in cells[1:])]
            for cell in (0, cells[0] - 1)]
    across = [f"L*flip*{(1 - 2 * inset) / cells[0]}", 0, 0][:len(cells)]
    return {"From": ends[0], "To": ends[1], "Count": cells[0], "Across": across, "Rows": 2}


def with_samples(deck: Deck, draft: Draft) -> Deck:
    ends = [[f"L*(shift + flip*{x})", f"{y}*L", f"{z}*L"][:draft.dimension]
            for x, y, z in ((-0.4871, 0.113, 0.871), (0.4913, 0.931, 0.057))]
    return changed(deck, Output={"Quantities": {f"field {k}": value for k, value in enumerate(draft.fields.values())},
                                 "Samples": {"line": {"From": ends[0], "To": ends[1], "Count": 59},
                                             "nodes": outer_nodes(deck)}})


def elsewhere(deck: Deck, draft: Draft) -> Deck:
    """In units as far from 1 as SI's, shifted, and mirrored unless the cells' diagonals would differ."""
    ranges = {"L": (1e-6, 1e6), "T": (1e-12, 1e6), "M": (1e-30, 1), "Q": (1e-19, 1), "N": (1, 1e24), "U": (1e-20, 1e20)}
    flip = 1 if "Cell Type" in deck["Mesh"] else -1
    moved = changed(deck, Definitions={name: draft.number(*limits) for name, limits in ranges.items()}
                    | {"flip": flip, "shift": draft.dice.uniform(-30, 30)})
    if flip < 0 and not draft.is_periodic:
        low, high = moved["Boundary Conditions"].values()
        low["Sides"], high["Sides"] = high["Sides"], low["Sides"]
    return moved


def other_split(deck: Deck, draft: Draft, base: Result) -> Deck:
    """With one term on the other side, at the mean step of the first run unless error control chooses it."""
    pattern = draft.dice.choice(draft.movable)
    side = next(side for term, side in base.summary["terms"].items() if term.startswith(pattern.rstrip("*")))
    moved = changed(deck, Terms={pattern: "implicit" if side == "explicit" else "explicit"})
    if moved["Time"].pop("CFL", None):
        moved["Time"].pop("Longest Step", None)
        moved["Time"]["Time Step"] = f"T/{max(base.summary['steps'], 40)}"
    return moved


def tighter(deck: Deck, base: Result) -> Deck:
    tight = changed(deck, Solver={"Nonlinear Tolerance": 1e-9})
    if "Time" in deck:
        tight["Time"] = {"Final Time": "T", "Time Step": f"T/{min(max(5 * base.summary['steps'], 200), 1000)}"}
    return tight


def difference(draft: Draft, first: Table, a: Table, b: Table) -> tuple[float, str]:
    """The largest in any group of fields: its root mean square, over that of their variation in space and time."""
    gaps: dict[str, float] = defaultdict(float)
    variations: dict[str, float] = defaultdict(float)
    for k, name in enumerate(draft.fields):
        group, column = name.partition("/")[0], f"field {k}"
        mean = sum(a[column]) / len(a[column])
        for start, one, other in zip(first[column], a[column], b[column]):
            gaps[group] += (one - other)**2
            variations[group] += (one - start)**2 + (one - mean)**2 + (1e-3 * one)**2
    return max((math.sqrt(gap / variations[group]) if gap else 0, group) for group, gap in gaps.items())


def broken_budgets(draft: Draft, history: Table) -> Iterator[str]:
    """The fields' energy is not linear in them, so its remainder has the error of the steps."""
    newton = 1e-6 * len(history["t"])  # Each step may leave the solver's tolerance.
    limits = {"gauss": newton, "div_b": 1e-9} if "em" in draft.physics else {}
    for column in history:
        budget = column.removesuffix(".remainder")
        if budget != column and budget != "charge":
            share = WITH_OTHER_STEPS if budget == "energy" and "em" in draft.physics else 1e-5
            limits[column] = share * max(history[budget])
    if "charge.remainder" in history:
        limits["charge.remainder"] = 1e-5 * float(draft.physics["ion"]["Charge"].removesuffix("*Q"))
    for column, limit in limits.items():
        if not (worst := max(abs(value) for value in history[column])) <= limit:
            yield f"{column} is {worst:.2g}"


def flaws_of(deck: Deck, draft: Draft, run: Runner) -> Iterator[str]:
    base = run("base", deck)
    yield from broken_budgets(draft, base.history)
    others = {"other units and place": run("elsewhere", elsewhere(deck, draft))}
    if draft.is_steady:
        others["three ranks"] = run("ranks", deck, ranks=3)
    else:
        saved = changed(deck, Output={"Checkpoint Interval": "T"})
        run("restart", changed(saved, Time={"Stop When": "t > 0.7"}))
        others["a restart on three ranks"] = run("restart", saved, "--restart", ranks=3)
    if draft.movable and not draft.is_steady:
        others["another split"] = run("split", other_split(deck, draft, base))
    others["a tighter step"] = run("tight", tighter(deck, base))
    blocks = [block for block in draft.physics.values() if isinstance(block, dict)]
    may_capture = draft.has_jump or any(block.get("Type") == "Fluid" or block.get("Space") == "L2" for block in blocks)
    for name, other in others.items():
        steps = [[t / result.history["t"][-1] for t in result.history["t"][1:]] for result in (base, other)]
        is_alike = name != "another split" and len(steps[0]) == len(steps[1]) and math.dist(*steps) < 1e-9
        limit = AT_A_JUMP if draft.has_jump else WITH_THE_SAME_STEPS if is_alike else WITH_OTHER_STEPS
        gap, group = difference(draft, base.first, base.last, other.last)
        if gap > limit and may_capture:
            # One run may show a cell's polynomial and the other its sub-cells, which agree only at the nodes.
            gap, group = difference(draft, *base.at_nodes, other.at_nodes[1])
        if not gap <= limit:
            yield f"{group} differs by {gap:.2g} with {name}"


def judge(seed: int, larmor: str, mpiexec: str, folder: Path, cores: Cores) -> tuple[str, str]:
    """The verdict, which is 'right', 'WRONG' or 'STOPS', and a line on it."""
    deck, draft = draw(seed)
    try:
        flaws = list(flaws_of(with_samples(deck, draft), draft, Runner(larmor, mpiexec, folder / str(seed), cores)))
        verdict = "WRONG" if flaws else "right"
    except Stopped as error:
        verdict, flaws = "STOPS", [str(error)]
    return verdict, "; ".join([f"{seed} {verdict}", *flaws, ", ".join(draft.features)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="*", default=range(1000))
    parser.add_argument("--larmor", default=str(Path(__file__).resolve().parent.parent / "build/bin/larmor"))
    parser.add_argument("--mpiexec", default="mpiexec")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the decks and results")
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2 * options.jobs) as pool:
        folder, cores = options.keep or Path(scratch), Cores(options.jobs)
        for verdict, line in pool.map(lambda seed: judge(seed, options.larmor, options.mpiexec, folder, cores),
                                      options.seeds):
            print(line, flush=True)
            verdicts[verdict] += 1
    print(f"{verdicts['right']} of {len(options.seeds)} are right, {verdicts['WRONG']} wrong, {verdicts['STOPS']} stop")
    sys.exit(verdicts["WRONG"] > 0 or verdicts["STOPS"] > len(options.seeds) / 100)


if __name__ == "__main__":
    main()
