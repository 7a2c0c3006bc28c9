"""Iterations and traffic of a step on 1 to 16 ranks at fixed work per rank, as Open MPI's monitoring counts it."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCKS = ((1, 1, 1), (2, 1, 1), (2, 2, 1), (2, 2, 2), (4, 2, 2))
ROUGH = "sin(411*x*x + 637*y*y + 853*z*z + 529*x*y)"
Blocks = tuple[int, int, int]


def box(blocks: Blocks, across: int) -> list[str]:
    """A unit cube for each rank, and the preconditioner that large problems start with."""
    return [f"Mesh/Cells={{{', '.join(str(across * b) for b in blocks)}}}", "Mesh/Periodic={x, y, z}",
            f"Mesh/Upper={{{', '.join(map(str, blocks))}}}", "Solver/Preconditioner=condensed multigrid"]


def plasma(blocks: Blocks, steps: int) -> list[str]:
    return [*box(blocks, 6), "Definitions/q=100", "Physics/em/Coupling=full", "Time/CFL=", "Time/Time Step=0.001",
            f"Time/Final Time={steps}*0.001", "Output/Samples="]


def light(blocks: Blocks, steps: int) -> list[str]:
    """Every wavelength at once, at c dt / h = 100. The current has no divergence."""
    return [*box(blocks, 12), "Physics/Order=1", "Physics/em/Type=Maxwell", "Initial Conditions/em.E_y=" + ROUGH,
            f"Physics/em/Current_x=t*t*{ROUGH.replace('x', 'y')}", "Time/Method=IMEX Euler", "Time/Time Step=100/12",
            f"Time/Final Time={steps}*100/12", "Solver/Linear Tolerance=1e-8"]


def counts(deck: Path, settings: list[str], ranks: int) -> list[float]:
    """Newton and GMRES iterations; then the bytes and messages that the busiest rank sends, and its reductions."""
    with tempfile.TemporaryDirectory() as folder:
        options = {"pml_monitoring_enable": 2, "pml_monitoring_enable_output": 3, "mpi_yield_when_idle": 1,
                   "pml_monitoring_filename": f"{folder}/traffic"}
        subprocess.run(["mpirun", "--oversubscribe", "-n", str(ranks),
                        *(word for key, value in options.items() for word in ("--mca", key, str(value))),
                        ROOT / "build/bin/larmor", "run", deck, "--output", folder, "--set=Output/Fields=false",
                        *(f"--set={setting}" for setting in settings)], check=True, stdout=subprocess.DEVNULL)
        summary = json.loads(Path(folder, "summary.json").read_text())
        traffic = []
        for file in Path(folder).glob("traffic.*"):
            rows = [line.split() for line in file.read_text().splitlines() if line]
            sent = [row for row in rows if row[0] == "E"]
            # The run's own communicator is the busiest. Those of the coarse levels have one rank, and send nothing.
            reductions = max(int(row[4]) for row in rows if row[0] == "A2A")
            traffic.append([sum(int(row[3]) for row in sent), sum(int(row[5]) for row in sent), reductions])
    return [summary["nonlinear_iterations"], summary["linear_iterations"], *(max(column) for column in zip(*traffic))]


def print_rows(name: str, deck: Path, settings: Callable[[Blocks, int], list[str]]) -> None:
    """The difference of two runs leaves out the set-up."""
    for blocks in BLOCKS:
        ranks = blocks[0] * blocks[1] * blocks[2]
        short, long = (counts(deck, settings(blocks, steps), ranks) for steps in (1, 3))
        newton, gmres, sent, messages, reductions = ((b - a) / 2 for a, b in zip(short, long))
        print(f"| {name} | {ranks} | {newton:.1f} | {gmres:.1f} | {sent / 1e6:.1f} | {messages:,.0f} | "
              f"{reductions:.0f} |", flush=True)


def main() -> None:
    print("| problem | ranks | Newton | GMRES | MB sent | messages | reductions |\n" + "|---" * 7 + "|")
    print_rows("plasma", ROOT / "examples/stiff-wave.xml", plasma)
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as empty:
        print("<ParameterList/>", file=empty, flush=True)
        print_rows("light", Path(empty.name), light)


if __name__ == "__main__":
    main()
