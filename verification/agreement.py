"""Compares the samples of two folders that run-for-agreement filled, field by field."""

import sys
from pathlib import Path

import numpy as np

from runs import Array, Run


def difference(first: Array, second: Array, field: str) -> float:
    """The largest difference of any component over the largest size of any."""
    columns = [name for name in first.dtype.names or () if name.partition("_")[0] == field]
    size = max(np.abs(first[name]).max() for name in columns)
    return float(max(np.abs(first[name] - second[name]).max() for name in columns) / size)


def main() -> None:
    fields = ["ion.n", "ion.u", "ion.p", "electron.u", "em.E", "em.B"]
    print("| deck | unknowns | steps | " + " | ".join(fields) + " |")
    print("|---" * (3 + len(fields)) + "|")
    for name, sample in [("oblique-wave", "line"), ("brio-wu", "line"), ("gem", "plane"), ("expansion", "line")]:
        first, second = (Run(Path(folder) / name) for folder in sys.argv[1:3])
        figures = (f"{difference(first.sample(sample), second.sample(sample), field):.0e}" for field in fields)
        print(f"| {name} | {first.summary()['dofs']:,} | {first.summary()['steps']} | " + " | ".join(figures) + " |")


if __name__ == "__main__":
    main()
