from xml.etree import ElementTree

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader

ODD_NAME = 'a <"&\'> é'


def read(folder):
    grids = {}
    for entry in ElementTree.parse(folder / "fields.pvd").iter("DataSet"):
        reader = vtkXMLPUnstructuredGridReader()
        reader.SetFileName(str(folder / entry.get("file")))
        reader.Update()
        grids[float(entry.get("timestep"))] = reader.GetOutput()
    return grids


def values(grid, name):
    return vtk_to_numpy(grid.GetPointData().GetArray(name))


def deck(dimension, cell_type, order):
    return {"Mesh": {"Cells": [2, 1, 1][:dimension], "Periodic": list("xyz"[:dimension]), "Cell Type": cell_type},
            "Physics": {"Order": order, "gas": {"Type": "Fluid", "Mass": 1}, "em": {"Type": "Maxwell"}},
            "Terms": {"*": "off"},
            "Initial Conditions": {"gas.n": f"(1 + x + 0.3*y - 0.6*z)^{order} + (x > 0.5)", "gas.p": 1, "em.B_y": 2},
            "Time": {"Final Time": 1, "Time Step": 1},
            "Output": {"Interval": 0.5, "Quantities": {ODD_NAME: "t"}}}


@pytest.mark.parametrize("order", [1, 2, 3, 4])
@pytest.mark.parametrize("dimension, cell_type", [(1, "tensor"), (2, "tensor"), (2, "simplex"), (3, "tensor"),
                                                  (3, "simplex")])
def test_vtk_interpolates_the_very_polynomials_with_their_jumps(larmor, dimension, cell_type, order):
    grids = read(larmor.run(deck(dimension, cell_type, order), ranks=3 if order == 2 else 1))
    assert list(grids) == [0, 0.5, 1]
    grid = grids[0.5]
    assert np.allclose(values(grid, "em.B"), [0, 2, 0]) and np.all(values(grid, ODD_NAME) == 0.5)
    for number in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(number)
        place, weights = [0.0] * 3, [0.0] * cell.GetNumberOfPoints()
        cell.EvaluateLocation(reference(0), [0.13, 0.22, 0.37], place, weights)
        nodal = values(grid, "gas.n")[[cell.GetPointId(i) for i in range(len(weights))]]
        x, y, z = place
        assert np.dot(weights, nodal) == pytest.approx((1 + x + 0.3 * y - 0.6 * z) ** order + (x > 0.5), abs=1e-10)
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(grid)
    sizes.Update()
    measures = vtk_to_numpy(sizes.GetOutput().GetCellData().GetArray(["Length", "Area", "Volume"][dimension - 1]))
    assert measures.min() > 0 and measures.sum() == pytest.approx(1)


def test_large_arrays_are_compressed_in_blocks(larmor):
    large = deck(2, "tensor", 2)
    large["Mesh"]["Cells"] = [128, 64]
    folder = larmor.run(large)
    grid = read(folder)[1]
    x, y, _ = vtk_to_numpy(grid.GetPoints().GetData()).T
    assert np.allclose((values(grid, "gas.n") - (1 + x + 0.3 * y) ** 2 - (x > 0.5))[abs(x - 0.5) > 1e-9], 0, atol=1e-12)
    assert (folder / "fields/000002-0.vtu").stat().st_size < len(x) * 8 * 15 / 2
