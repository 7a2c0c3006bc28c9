"""Runs an example with the built program and reads its results."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
Array = NDArray[Any]


@dataclass
class Run:
    folder: Path

    def table(self, name: str) -> Array:
        return np.genfromtxt(self.folder / f"{name}.csv", delimiter=",", names=True, deletechars="")

    def sample(self, name: str, output: int = -1) -> Array:
        """One output of a sample; a plane comes as rows."""
        table = self.table(name)
        points = table[table["t"] == np.unique(table["t"])[output]]
        return np.reshape(points, (len(np.unique(points["y"])), -1)).squeeze()

    def summary(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "summary.json").read_text()))


def run(example: str, *settings: str) -> Run:
    """A result that is already in results/verification is used again."""
    name = "_".join([example, *(setting.replace("/", "-") for setting in settings)])
    result = Run(ROOT / "results" / "verification" / name)
    if not (result.folder / "summary.json").exists() or result.summary()["status"] != "done":
        options = [f"--set={setting}" for setting in settings]
        deck = next((ROOT / "examples").glob(f"{example}.*ml"))
        subprocess.run([ROOT / "build/bin/larmor", "run", deck, "--output", result.folder, *options], check=True,
                       stdout=subprocess.DEVNULL)
    return result


def panels(rows: int, columns: int, height: float = 3.2) -> tuple[Figure, Any]:
    figure = Figure(figsize=(9, height), layout="constrained")
    return figure, figure.subplots(rows, columns)


def save(figure: Figure, name: str) -> None:
    figure.savefig(ROOT / "docs" / "images" / f"{name}.png", dpi=90)
