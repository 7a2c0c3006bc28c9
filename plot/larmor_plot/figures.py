"""Draws a panel for each column, with all runs in it or side by side."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from larmor_plot.results import Column, Fields, Table, nearest

PLACE = ("t", "x", "y", "z")
NEAR_ROUND_OFF = ("div_b", "gauss")
MOST_PANELS = 120


@dataclass
class Choice:
    patterns: list[str]
    time: float

    def columns(self, tables: Iterable[Table], left_out: tuple[str, ...]) -> list[str]:
        """Those that fit a pattern; with no pattern, those that are not zero throughout."""
        def is_wanted(name: str, values: Column) -> bool:
            fits = any(name == pattern or fnmatchcase(name, pattern) for pattern in self.patterns)
            return fits if self.patterns else bool(values.any())

        names = (name for table in tables for name, values in table.items() if is_wanted(name, values))
        return [name for name in dict.fromkeys(names) if name not in left_out]


def panels(titles: list[str], draw: Callable[[Axes, int], None], across: int = 0) -> Figure | None:
    if not titles:
        return None
    if len(titles) > MOST_PANELS:
        raise ValueError(f"that would be {len(titles)} panels in one picture; choose some with --only")
    across = across or min(len(titles), max(3, math.isqrt(len(titles))))
    down = math.ceil(len(titles) / across)
    figure = Figure(figsize=(4.2 * across, 3.1 * down + 0.3), layout="compressed")
    for number, title in enumerate(titles):
        draw(figure.add_subplot(down, across, number + 1, title=title), number)
    return figure


def curves(tables: dict[str, Table], along: str, names: list[str]) -> Figure | None:
    def draw(axes: Axes, number: int) -> None:
        name = names[number]
        for colour, (label, table) in enumerate(tables.items()):
            if name in table:
                axes.plot(table[along], table[name], color=f"C{colour}", linewidth=1.2, label=" " + label)
        if name in NEAR_ROUND_OFF and axes.dataLim.ymax > 0:
            axes.set_yscale("log", nonpositive="mask")
        axes.set_xlabel(along)
        if number == 0:
            axes.legend(fontsize="small")

    return panels(names, draw)


def maps(tables: dict[str, Table], names: list[str], paint: Callable[..., object]) -> Figure | None:
    """All runs share each column's colours."""
    pairs = [(name, label) for name in names for label in tables]

    def draw(axes: Axes, number: int) -> None:
        name, label = pairs[number]
        if name not in tables[label]:
            return
        values = np.concatenate([table[name] for table in tables.values() if name in table])
        low, high = np.nanmin(values), np.nanmax(values)
        colours = {"cmap": "viridis", "vmin": low, "vmax": high}
        if min(-low, high) > 0.1 * (high - low):
            colours = {"cmap": "RdBu_r", "vmin": min(low, -high), "vmax": max(high, -low)}
        axes.figure.colorbar(paint(axes, label, tables[label][name], colours), ax=axes)

    return panels([f"{name}\n{label}" for name, label in pairs], draw, len(tables) if len(tables) > 1 else 0)


def history(tables: dict[str, Table], choice: Choice) -> Figure | None:
    # Step 0 has no length, and no iterations.
    for table in tables.values():
        for name in ("dt", "nonlinear_iterations", "linear_iterations"):
            if table[name].any():
                table[name][0] = np.nan
    return curves(tables, "t", choice.columns(tables.values(), ("step", "t")))


def distances(table: Table, rows: slice) -> tuple[str, Column]:
    """The coordinate that changes along some points, or if several do, the distance from the first."""
    moving = [axis for axis in "xyz" if np.ptp(table[axis][rows]) > 0]
    if len(moving) == 1:
        return moving[0], table[moving[0]][rows]
    return "distance", np.sqrt(sum((table[axis][rows] - table[axis][0]) ** 2 for axis in "xyz"))


def row_length(table: Table) -> int:
    """A plane's points come row by row, evenly spaced within each."""
    steps = np.diff([table[axis] for axis in "xyz"])
    turns = np.flatnonzero(np.linalg.norm(steps - steps[:, :1], axis=0) > 1e-3 * np.linalg.norm(steps[:, :1]))
    return int(turns[0]) + 1 if len(turns) else len(table["x"])


def sample(tables: dict[str, Table], choice: Choice) -> Figure | None:
    """A point is drawn against time, a line along itself, and a plane in colours."""
    names = choice.columns(tables.values(), PLACE)
    if all(len(np.unique(table["t"])) == len(table["t"]) for table in tables.values()):
        return curves(tables, "t", names)
    now = {}
    for label, table in tables.items():
        time = nearest(table["t"], choice.time)
        now[f"{label}, t = {time:.4g}"] = {name: values[table["t"] == time] for name, values in table.items()}
    if all(row_length(table) == len(table["x"]) for table in now.values()):
        along = distances(next(iter(now.values())), slice(None))[0]
        return curves({label: table | {along: distances(table, slice(None))[1]} for label, table in now.items()},
                      along, names)

    def paint(axes: Axes, label: str, values: Column, colours: dict[str, object]) -> object:
        count = row_length(now[label])
        whole = len(values) // count * count
        x_name, x = distances(now[label], slice(count))
        y_name, y = distances(now[label], slice(0, whole, count))
        axes.set(xlabel=x_name, ylabel=y_name, aspect="equal")
        return axes.pcolormesh(x, y, values[:whole].reshape(-1, count), shading="gouraud", **colours)

    return maps(now, names, paint)


def fields(runs: dict[str, Fields], choice: Choice) -> Figure | None:
    """In 1D and 2D."""
    runs = {f"{label}, t = {run.time:.4g}": run for label, run in runs.items()}
    tables = {label: run.table for label, run in runs.items()}
    names = choice.columns(tables.values(), PLACE)
    dimensions = {run.dimension for run in runs.values()}
    if dimensions == {1}:
        # A gap after each cell keeps jumps apart.
        gapped = {label: {name: np.pad(values.reshape(run.cells, -1), ((0, 0), (0, 1)), constant_values=np.nan).ravel()
                          for name, values in run.table.items()} for label, run in runs.items()}
        return curves(gapped, "x", names)

    def paint(axes: Axes, label: str, values: Column, colours: dict[str, object]) -> object:
        axes.set(xlabel="x", ylabel="y", aspect="equal")
        axes.margins(0)
        table = tables[label]
        return axes.tripcolor(table["x"], table["y"], values, triangles=runs[label].triangles(), shading="gouraud",
                              **colours)

    return maps(tables, names, paint) if dimensions == {2} else None
