"""Time against error on real problems, and what the choice of a split and of a preconditioner is worth."""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
TUBE, PINCH, STIFF = (ROOT / "bench/decks" / f"{name}.yaml" for name in ("tube", "pinch", "stiff"))
GEM, WAVE = ROOT / "examples/gem.xml", ROOT / "examples/oblique-wave.xml"
SPLITS = {"explicit": ["Terms/*=explicit"],
          "fluxes explicit": ["Terms/*=implicit", "Terms/*.flux=explicit"],
          "ion flux explicit": ["Terms/*=implicit", "Terms/ion.flux=explicit"],
          "auto": ["Terms/*=auto"]}
Array = NDArray[Any]


@dataclass
class Run:
    summary: dict[str, Any]
    tables: dict[str, Array]

    @property
    def seconds(self) -> float:
        return float(self.summary["seconds"]["stepping"])


def run(programs: Path, deck: Path, *settings: str, ranks: int = 1) -> Run:
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks > 1 else []
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*launcher, programs / "larmor", "run", deck, "--output", folder, "--set=Output/Fields=false",
                        *(f"--set={setting}" for setting in settings)], check=True, stdout=subprocess.DEVNULL)
        tables = {path.stem: np.genfromtxt(path, delimiter=",", names=True, deletechars="")
                  for path in Path(folder).glob("*.csv")}
        return Run(json.loads((Path(folder) / "summary.json").read_text()), tables)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def tube(programs: Path) -> None:
    """The error is the L1 distance of the ions' density, in 512 bins, from finite volumes on many cells."""
    def volumes(cells: int, light: int) -> tuple[float, Array]:
        output = subprocess.run([programs / "bench_finite_volumes", str(cells), str(light)], check=True,
                                stdout=subprocess.PIPE).stdout
        result = json.loads(output)[0]
        return result["seconds"], np.array(result["ion.n"])

    def larmor(cells: int, light: int) -> tuple[float, Array]:
        result = run(programs, TUBE, f"Mesh/Cells={{{cells}}}", f"Definitions/c={light}")
        return result.seconds, result.tables["line"]["ion.n"][-4096:]

    exact = volumes(8192, 1)[1].reshape(512, -1).mean(1)
    row("method", "cells", "error, %", "seconds", "seconds with light 100 times as fast")
    for name, method, meshes in (("Larmor", larmor, (64, 128, 256)), ("finite volumes", volumes, (512, 1024, 2048))):
        for cells in meshes:
            seconds, density = method(cells, 1)
            error = abs(density.reshape(512, -1).mean(1) - exact).sum() / exact.sum()
            row(name, cells, 100 * error, seconds, method(cells, 100)[0] if cells <= 1024 else "")


def gem(programs: Path) -> None:
    """The error is the largest distance of the reconnected flux from that on the finest mesh, over its last value."""
    def flux_on(across: int) -> tuple[float, Array]:
        result = run(programs, GEM, f"Mesh/Cells={{{2 * across},{across}}}", "Definitions/end=15", "Time/CFL=0.8")
        history = result.tables["history"]
        return result.seconds, np.interp(np.linspace(0, 15, 61), history["t"], history["flux"])

    finest = flux_on(24)[1]
    row("cells", "error, %", "seconds")
    for across in (6, 8, 12, 16):
        seconds, flux = flux_on(across)
        row(f"{2 * across} x {across}", 100 * abs(flux - finest).max() / finest[-1], seconds)


def pinch(programs: Path) -> None:
    row("cells", "split", "error, %", "steps", "seconds")
    for cells in (6, 12):
        for split in ("fluxes explicit", "ion flux explicit"):
            result = run(programs, PINCH, f"Mesh/Cells={{{cells},{cells}}}", *SPLITS[split])
            last = result.tables["history"][-1]
            error = last["change"] / last["ions"]
            row(f"{cells} x {cells}", split, 100 * error, result.summary["steps"], result.seconds)


def splits(programs: Path) -> None:
    """Each split's time for the whole problem, from the fastest of three runs of 200 steps, over that of the best."""
    problems: dict[str, tuple[Path, list[str]]]
    problems = {"tube": (TUBE, ["Mesh/Cells={64}"]),
                "tube, c = 1000": (TUBE, ["Mesh/Cells={64}", "Definitions/c=1000"]),
                "wave in 1D, hydrogen": (WAVE, ["Mesh/Cells={64}", "Mesh/Periodic={x}", "Definitions/m_e=1/1836",
                                                "Initial Conditions/em.E_x=0", "Initial Conditions/em.B_x=r"]),
                "wave in 2D, slow light": (WAVE, ["Mesh/Cells={12,12}", "Definitions/c=1", "Definitions/q=12",
                                                  "Definitions/m_e=0.1"]),
                "GEM": (GEM, ["Mesh/Cells={16,8}", "Definitions/end=10"]),
                "pinch": (PINCH, [])}
    row("problem", *SPLITS)
    for name, (deck, settings) in problems.items():
        rounds = [[run(programs, deck, *settings, *split, "Time/Stop When=step >= 200") for split in SPLITS.values()]
                  for _ in range(3)]
        runs = [min(of_split, key=attrgetter("seconds")) for of_split in zip(*rounds)]
        costs = [each.seconds / each.summary["time"] for each in runs]
        row(name, *(cost / min(costs[:-1]) for cost in costs))
        row("ms a step", *(1e3 * each.seconds / each.summary["steps"] for each in runs))


def iterations(programs: Path) -> None:
    """GMRES iterations a solve with every flux implicit, on one rank and on eight."""
    cube = ["Mesh/Cells={cells,cells,cells}", "Mesh/Periodic={x,y,z}"]
    couplings = ("full", "upwind", "reduced")
    row("cells", "default", *(f"Schwarz, {kind} coupling" for kind in couplings))
    choices: list[list[str]]
    choices = [[], *(["Solver/Preconditioner=Schwarz", f"Physics/em/Coupling={kind}"] for kind in couplings)]

    def on_ranks(*settings: str) -> str:
        summaries = [run(programs, STIFF, *settings, ranks=ranks).summary for ranks in (1, 8)]
        return ", ".join(f"{each['linear_iterations'] / each['linear_solves']:.0f}" for each in summaries)

    for cells, dimension in ((8, 2), (16, 2), (32, 2), (3, 3), (6, 3)):
        mesh = [f"Definitions/cells={cells}", *(cube if dimension == 3 else [])]
        row(f"{cells}^{dimension}", *(on_ranks(*mesh, *choice) for choice in choices))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tube, gem, pinch, splits, iterations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's folder bin")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    for chosen in arguments.only or parts:
        print(f"\n{chosen}")
        parts[chosen](arguments.programs)
