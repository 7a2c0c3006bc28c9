"""The command line of `larmor plot`."""

import argparse
import math
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError

import matplotlib
from matplotlib.figure import Figure

from larmor_plot import figures
from larmor_plot.results import Run

# It tells the pictures from those of the user, here and in a later run.
MARK = "larmor plot"


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="larmor plot", description="Draws the history, the samples and 1D and 2D "
                                     "fields as PNG. Several runs are laid over each other, or side by side.")
    parser.add_argument("runs", nargs="+", type=Path, metavar="DIR", help="the results of a run")
    parser.add_argument("--output", type=Path, metavar="DIR", help="default: plots, within the first run's folder")
    parser.add_argument("--time", type=float, default=math.inf, help="draw the nearest output; default: the last")
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help="a column, or a pattern with *")
    return parser.parse_args(arguments)


def pictures(runs: dict[str, Run], choice: figures.Choice) -> Iterator[tuple[str, Figure | None]]:
    yield "history", figures.history({label: run.history() for label, run in runs.items()}, choice)
    samples = {label: run.samples() for label, run in runs.items()}
    for name in sorted({name for tables in samples.values() for name in tables}):
        yield f"sample-{name}", figures.sample({k: t[name] for k, t in samples.items() if name in t}, choice)
    fields = {label: found for label, run in runs.items() if (found := run.fields(choice.time))}
    yield "fields", figures.fields(fields, choice)


def draw(options: argparse.Namespace) -> None:
    for folder in options.runs:
        if not (folder / "history.csv").is_file():
            raise ValueError(f"{folder} has no history.csv; give the folder of a run's results")
    names = [folder.resolve().name for folder in options.runs]
    labels = names if len(set(names)) == len(names) else map(str, options.runs)
    runs = dict(zip(labels, map(Run, options.runs)))
    output = options.output or options.runs[0] / "plots"
    drawn = 0
    for name, figure in pictures(runs, figures.Choice(options.only, options.time)):
        if figure:
            output.mkdir(parents=True, exist_ok=True)
            path = output / f"{'compared-' if len(runs) > 1 else ''}{name}.png"
            if path.exists() and b"Software\0" + MARK.encode() not in path.read_bytes()[:128]:
                raise ValueError(f"{path} was not drawn by this command. Move it, or give another --output")
            figure.savefig(path, dpi=110, metadata={"Software": MARK})
            print(path)
            drawn += 1
    if not drawn:
        raise ValueError(f"no column fits {', '.join(options.only)}" if options.only else "every column is zero")


def main(arguments: list[str]) -> int:
    matplotlib.rcParams.update({"text.parse_math": False, "axes.titlesize": "medium", "axes.formatter.limits": (-3, 4)})
    try:
        draw(parse(arguments))
    except (OSError, ValueError, ParseError, zlib.error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0
