"""Multigrid iterations on unstructured tetrahedra, and set-up time and memory against the size of the mesh."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from runs import ROOT

ROUGH = "sin(411*x*x + 637*y*y + 853*z*z + 529*x*y)"


def ball(folder: Path, across: int) -> Path:
    """Gmsh's mesh of a ball with a hole, about this many cells across."""
    path = folder / f"ball-{across}.msh"
    if not path.exists():
        script = folder / "ball.geo"
        script.write_text('SetFactory("OpenCASCADE"); Sphere(1) = {0, 0, 0, 0.5}; Box(2) = {0, 0, 0, 0.2, 0.2, 0.2};\n'
                          "BooleanDifference{ Volume{1}; Delete; }{ Volume{2}; Delete; }\n")
        subprocess.run(["gmsh", "-3", "-bin", "-algo", "hxt", "-clmax", str(1 / across), script, "-o", path],
                       check=True, capture_output=True)
    return path


def light(folder: Path, mesh: dict[str, Any], across: int, order: int, courant: float) -> Any:
    """The summary of one backward Euler step of light of every wavelength, between conductors."""
    sides = "unnamed" if "File" in mesh else "xmin, xmax, ymin, ymax, zmin, zmax"
    deck = folder / "light.yaml"
    deck.write_text(json.dumps({
        "Mesh": mesh, "Physics": {"Order": order, "em": {"Type": "Maxwell"}},
        "Initial Conditions": {"em.E_x": ROUGH, "em.E_y": "em.E_x^3", "em.E_z": "em.E_x^5"},
        "Boundary Conditions": {"all": {"Sides": sides, "em": "conductor"}},
        "Time": {"Method": "IMEX Euler", "Final Time": courant / across, "Time Step": courant / across},
        "Solver": {"Preconditioner": "condensed multigrid",
                   "Linear Tolerance": 1e-8}, "Output": {"Fields": False}}))
    subprocess.run([ROOT / "build/bin/larmor", "run", deck, "--output", folder / "out"], check=True,
                   stdout=subprocess.DEVNULL)
    return json.loads((folder / "out/summary.json").read_text())


def main(folder: Path) -> None:
    print("| order | tetrahedra | c dt / h = 4 | 1,000 |\n|---|---|---|---|")
    for order, sizes in ((1, (10, 20, 40)), (2, (6, 12, 24)), (3, (4, 8, 16))):
        for across in sizes:
            runs = [light(folder, {"File": str(ball(folder, across))}, across, order, c) for c in (4, 1000)]
            counts = " | ".join(f"{run['linear_iterations'] / run['linear_solves']:.0f}" for run in runs)
            print(f"| {order} | {runs[0]['cells']:,} | {counts} |", flush=True)

    print("\n| mesh | cells | set-up, µs a cell | preconditioner, µs a cell | kB a cell |\n|---|---|---|---|---|")
    idle = light(folder, {"Cells": [1, 1, 1]}, 1, 1, 4)["peak_memory_bytes"]
    for name, sizes in (("box", (22, 46, 100)), ("Gmsh", (17, 38, 82))):
        for across in sizes:
            mesh: dict[str, Any] = {"Cells": [across] * 3} if name == "box" else {"File": str(ball(folder, across))}
            run = light(folder, mesh, across, 1, 4)
            cells, seconds = run["cells"], run["seconds"]
            print(f"| {name} | {cells:,} | {1e6 * seconds['setup'] / cells:.0f} | "
                  f"{1e6 * seconds['preconditioner_setup'] / cells:.0f} | "
                  f"{(run['peak_memory_bytes'] - idle) / cells / 1e3:.1f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
