"""Draws random fronts in plasmas from seeds, runs each with default capturing, and holds it to its laws."""

import argparse
import csv
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Deck = dict[str, Any]
AXES = "xyz"
GAMMA = 5 / 3


@dataclass
class Front:
    deck: Deck
    description: str
    is_closed: bool
    has_field: bool  # Without one, div B is measured against what little the flow has made.
    nominal_steps: int
    masses: list[list[str]]  # The groups of fluids whose sums of mass are kept.


class Dice(random.Random):
    def between(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def direction(self, dimension: int) -> list[float]:
        vector = [self.gauss(0, 1) if axis < dimension else 0.0 for axis in range(3)]
        return [component / math.hypot(*vector) for component in vector]


def draw_mesh(dice: Dice, dimension: int, order: int) -> tuple[Deck, int, str]:
    simplex = dimension > 1 and dice.random() < 0.35
    cells = max(2, round([96, 20, 9][dimension - 1] / (order + 1) / (1.4 if simplex else 1)))
    mesh: Deck = {"Cells": [cells] * dimension, "Cell Type": "simplex" if simplex else "tensor"}
    bent = dice.random() < 0.3
    if bent:
        mesh["Map_x"] = "x + 0.04*" + "*".join(f"sin(2*pi*{axis})" for axis in AXES[:dimension])
    return mesh, cells, ("bent " if bent else "") + ("simplices" if simplex else "bricks")


def draw_species(dice: Dice, ratio: float) -> dict[str, tuple[float, int, float]]:
    """The mass, the charge number and the share of the electrons' density of each."""
    others = dice.sample(["helium", "atom"], dice.choice([0, 0, 1, 2]))
    helium = dice.uniform(0.02, 0.3) if "helium" in others else 0
    species = {"electron": (1 / ratio, -1, 1.0), "ion": (1.0, 1, 1 - 2 * helium), "helium": (4.0, 2, helium),
               "atom": (1 + 1 / ratio, 0, dice.between(0.1, 3))}
    return {name: species[name] for name in ["electron", "ion", *others]}


def draw_sides(dice: Dice, dimension: int, fluids: list[str], deck: Deck) -> str:
    kind = dice.choice(["slip", "slip", "slip", "periodic", "outflow", "absorbing", "prescribed"])
    if kind == "periodic":
        deck["Mesh"]["Periodic"] = list(AXES[:dimension])
        return kind
    sides = {"Sides": [axis + end for axis in AXES[:dimension] for end in ("min", "max")], "em": "conductor"}
    values = {key: value for key, value in deck["Initial Conditions"].items() if not key.startswith("em.")}
    sides |= dict.fromkeys(fluids, kind) | (values if kind == "prescribed" else {})
    deck["Boundary Conditions"] = {"all": sides}
    return kind


def draw_stepping(dice: Dice, step: float, steps: int, deck: Deck) -> str:
    control = dice.choice(["CFL", "CFL", "CFL", "Time Step", "Tolerance"])
    method = dice.choice(["ARK3", "ARK3", "ARK3", "ARK2", "ARK4"] + ([] if control == "Tolerance" else ["SSP2_332"]))
    deck["Time"] = {"Final Time": steps * step, "Method": method,
                    control: {"CFL": 0.8, "Time Step": step * dice.uniform(0.5, 4), "Tolerance": 1e-3}[control]}
    split = dice.choice(["", "", "", "electron.flux", "auto"] + ([] if control == "CFL" else ["*"]))
    if split:
        deck["Terms"] = {"*": "auto"} if split == "auto" else {split: "implicit"}
    return f"{method} by {control}" + ("" if not split else ", auto" if split == "auto" else f", {split} implicit")


def draw(seed: int) -> Front:
    """In units of the ions' mass, of the box, and of the dense side's electron density and temperature."""
    dice = Dice(seed)
    dimension = dice.choice([1, 1, 1, 2, 2, 3])
    order = dice.choice([1, 2, 2, 2, 3, 4] if dimension < 3 else [1, 2, 2, 3])
    mesh, cells, shape = draw_mesh(dice, dimension, order)
    ratio = dice.choice([25, 100, 1836, 1836])
    widths, contrast, cooler = dice.between(0.1, 1e5), dice.between(2, 1e6), dice.between(0.01, 3)
    ion_temperature, light_speed = dice.between(0.01, 3), math.sqrt(ratio) * dice.between(10, 1000)
    sound = math.sqrt(GAMMA * (1 + ion_temperature))
    machs = [dice.choice([0, 1]) * dice.between(0.2, 20) for _ in range(2)]
    field = 0 if dice.random() < 0.3 else math.sqrt(2 * (1 + ion_temperature) / dice.between(0.03, 10))
    charge = cells * widths / light_speed
    species = draw_species(dice, ratio)

    centre, normal = [dice.uniform(0.4, 0.6) for _ in range(dimension)], dice.direction(dimension)
    ball = " + ".join(f"({axis} - {c})^2" for axis, c in zip(AXES, centre)) + " < 0.09"
    plane = " + ".join(f"({n})*({axis} - {c})" for axis, c, n in zip(AXES, centre, normal)) + " < 0"
    flows = [[mach * sound * c for c in dice.direction(dice.choice([dimension, 3]))] for mach in machs]
    magnetic = [field * c for c in dice.direction(3)]
    initial: Deck = {f"em.B_{axis}": b for axis, b in zip(AXES, magnetic)}
    physics: Deck = {"Order": order, "em": {"Type": "Maxwell", "Permittivity": light_speed**-2}}
    for name, (mass, number, share) in species.items():
        temperature = 1 if name == "electron" else ion_temperature
        physics[name] = {"Type": "Fluid", "Mass": mass, "Charge": number * charge}
        initial |= {f"{name}.n": f"{share}*(dense ? 1 : {1 / contrast})",
                    f"{name}.p": f"{share * temperature}*(dense ? 1 : {cooler / contrast})"}
        initial |= {f"{name}.u_{axis}": f"dense ? {inside} : {outside}" for axis, inside, outside in zip(AXES, *flows)}

    fastest = max(machs) * sound + math.sqrt(GAMMA * ratio * max(1, cooler))
    step = 2 / ((order + 1) * (order + 2) * fastest * cells * dimension * (2 if "simplices" in shape else 1))
    extras, masses = [], [[name] for name in species]
    if dice.random() < 0.35:
        extras.append("collisions")
        physics["coulomb"] = {"Type": "Collisions", "Species": ["electron", "ion"],
                              "Frequency": f"{dice.between(0.01, 1000) / step}*ion.n*electron.T^-1.5"}
    if "atom" in species and dice.random() < 0.6:
        extras.append("ionisation")
        masses = [[name] for name in species if name == "helium"] + [["electron", "ion", "atom"]]
        physics["ionisation"] = {"Type": "Reaction", "Reactants": ["electron", "atom"],
                                 "Products": ["electron", "electron", "ion"], "Rate": dice.between(1e-3, 1) / step}

    deck: Deck = {"Definitions": {"dense": dice.choice([ball, plane])}, "Mesh": mesh, "Physics": physics,
                  "Initial Conditions": initial,
                  "Output": {"Fields": False, "Minima": {f"least {s}.{q}": f"{s}.{q}" for s in species for q in "np"}}}
    sides = draw_sides(dice, dimension, list(species), deck)
    steps = [300, 60, 20][dimension - 1]
    description = ", ".join([
        f"{dimension}D {shape} of order {order}", f"{len(species)} species", f"mass ratio {ratio}",
        f"{widths:.1e} Debye lengths", f"contrast {contrast:.0e}", f"Mach {machs[0]:.2g} and {machs[1]:.2g}",
        f"B {field:.2g}", sides, draw_stepping(dice, step, steps, deck), *extras])
    return Front(deck, description, sides in ("slip", "periodic"), field > 0, steps, masses)


def broken_laws(front: Front, history: dict[str, list[float]]) -> list[str]:
    energy = [value / history["energy"][0] - 1 for value in history["energy"]]
    limits = {"Gauss's law": (max(history["gauss"]), 1e-5),
              "div B": (max(history["div_b"]), 1e-10 if front.has_field else 1e-6)}
    if front.is_closed:
        limits |= {"energy gained": (max(energy), 1e-6), "energy lost": (-min(energy), 0.1)}
        for group in front.masses:
            mass = [sum(row) for row in zip(*(history[f"{name}.mass"] for name in group))]
            limits[f"mass of {' and '.join(group)}"] = (max(abs(value / mass[0] - 1) for value in mass), 1e-6)
    broken = [f"{law}: {value:.2g}" for law, (value, limit) in limits.items() if not value <= limit]
    return broken + [f"{name} is {min(column)}" for name, column in history.items()
                     if name.startswith("least") and not min(column) > 0]


def judge(seed: int, command: list[str], folder: Path, patience: float) -> tuple[bool, str]:
    """Whether the front keeps its laws, and a line on it."""
    front, path, output = draw(seed), folder / f"{seed}.yaml", folder / str(seed)
    path.write_text(json.dumps(front.deck, indent=1))
    start = time.monotonic()
    try:
        done = subprocess.run([*command, "run", path, "--output", output], capture_output=True, text=True,
                              timeout=patience)
    except subprocess.TimeoutExpired:
        return False, f"{seed} FAILS: no end in {patience} s; {front.description}"
    if done.returncode != 0:
        return False, f"{seed} FAILS: {done.stderr.strip()}; {front.description}"
    with open(output / "history.csv", newline="") as file:
        header, *rows = csv.reader(file)
    history = {name: [float(row[k]) for row in rows] for k, name in enumerate(header)}
    broken = broken_laws(front, history)
    figures = (f"{(len(rows) - 1) / front.nominal_steps:.1f} times the steps, {time.monotonic() - start:.1f} s, "
               f"energy {history['energy'][-1] / history['energy'][0] - 1:+.0e}, Gauss {max(history['gauss']):.0e}")
    return not broken, f"{seed} {'FAILS: ' + '; '.join(broken) if broken else 'holds'}; {figures}; {front.description}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="*", default=range(200))
    parser.add_argument("--larmor", default=str(Path(__file__).resolve().parent.parent / "build/bin/larmor"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--patience", type=float, default=600, help="seconds for each")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the decks and results")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        verdicts = pool.map(lambda seed: judge(seed, [options.larmor], folder, options.patience), options.seeds)
        for holds, line in verdicts:
            print(line, flush=True)
            failures += not holds
    print(f"{len(options.seeds) - failures} of {len(options.seeds)} keep their laws")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
