"""Reads the files of a run, which may still be going."""

import csv
import io
import zlib
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
Table = dict[str, Column]

DIMENSIONS = {3: 1, 68: 1, 5: 2, 9: 2, 69: 2, 70: 2}
TRIANGLES = (5, 69)


def read_table(path: Path) -> Table:
    """A last row that is not whole is left out."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text") from error
    heading, *rows = csv.reader(io.StringIO(text[:text.rfind("\n") + 1]))
    values = np.array([row for row in rows if row], float).reshape(-1, len(heading))
    # A quote guards names that a spreadsheet would take for formulas.
    names = [name[1:] if name[:2] in ("'=", "'+", "'-", "'@") else name for name in heading]
    return dict(zip(names, values.T))


def read_piece(path: Path) -> Table:
    """The arrays of one of Larmor's .vtu files, with a column for each component."""
    xml, _, data = path.read_bytes().partition(b'<AppendedData encoding="raw">\n_')
    root = ElementTree.fromstring(xml + b"</VTKFile>")
    order = "<" if root.get("byte_order") == "LittleEndian" else ">"

    def unpack(array: ElementTree.Element) -> Column:
        start = int(array.attrib["offset"])
        blocks = int(np.frombuffer(data, order + "u8", 1, start)[0])
        sizes = np.frombuffer(data, order + "u8", blocks, start + 24).astype(int)
        ends = start + 24 + 8 * blocks + np.cumsum(sizes)
        raw = b"".join(zlib.decompress(data[end - size:end]) for end, size in zip(ends, sizes))
        return np.frombuffer(raw, order + np.dtype(array.attrib["type"].lower()).char).astype(float)

    table = {"cell types": unpack(root.findall(".//Cells/DataArray[@Name='types']")[0])}
    table.update(zip("xyz", unpack(root.findall(".//Points/DataArray")[0]).reshape(-1, 3).T))
    for array in root.findall(".//PointData/DataArray"):
        name, width = array.attrib["Name"], int(array.attrib["NumberOfComponents"])
        names = [name] if width == 1 else [f"{name}_{axis}" for axis in "xyz"]
        table.update(zip(names, unpack(array).reshape(-1, width).T))
    return table


@dataclass
class Fields:
    """Every cell has its own lattice of points, row by row."""

    time: float
    cell_type: int
    cells: int
    table: Table

    @property
    def dimension(self) -> int:
        return DIMENSIONS.get(self.cell_type, 3)

    def triangles(self) -> NDArray[np.int64]:
        count = len(self.table["x"]) // self.cells
        tapers = self.cell_type in TRIANGLES
        side = int((2 * count if tapers else count) ** 0.5)
        lattice = [(i, j) for j in range(side) for i in range(side - j * tapers)]
        halves = [corners for i, j in lattice
                  for corners in ([(i, j), (i + 1, j), (i, j + 1)], [(i + 1, j), (i + 1, j + 1), (i, j + 1)])]
        local = np.array([[lattice.index(c) for c in corners] for corners in halves if set(corners) <= set(lattice)])
        return np.reshape(local + count * np.arange(self.cells)[:, None, None], (-1, 3))


@dataclass
class Run:
    folder: Path

    def history(self) -> Table:
        return read_table(self.folder / "history.csv")

    def samples(self) -> dict[str, Table]:
        def is_sample(path: Path) -> bool:
            with open(path, "rb") as file:
                return file.readline().startswith(b"t,x,y,z,") and file.readline().endswith(b"\n")

        return {path.stem: read_table(path) for path in sorted(self.folder.glob("*.csv")) if is_sample(path)}

    def fields(self, time: float) -> Fields | None:
        """At the output that is nearest in time."""
        index = self.folder / "fields.pvd"
        outputs = ElementTree.parse(index).findall(".//DataSet") if index.exists() else []
        if not outputs:
            return None
        times = np.array([float(output.attrib["timestep"]) for output in outputs])
        chosen = nearest(times, time)
        outline = self.folder / outputs[list(times).index(chosen)].attrib["file"]
        pieces = [read_piece(outline.parent / piece.attrib["Source"])
                  for piece in ElementTree.parse(outline).findall(".//Piece")]
        table = {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
        types = table.pop("cell types")
        return Fields(chosen, int(types[0]), len(types), table)


def nearest(times: Column, time: float) -> float:
    return float(times[np.argmin(abs(times - min(time, times.max())))])
