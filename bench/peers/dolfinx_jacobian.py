"""DOLFINx's time to assemble the Jacobian of `larmor bench --only diffusion`.

Arguments: cells along an edge, order, and how far the mesh is bent, as in measure.py.
"""

import json
import statistics
import sys
import time

import dolfinx
import numpy as np
import ufl
from mpi4py import MPI


def measure(cells: int, order: int, bend: float) -> dict[str, object]:
    mesh = dolfinx.mesh.create_unit_cube(MPI.COMM_SELF, cells, cells, cells, dolfinx.mesh.CellType.hexahedron)
    mesh.geometry.x[:, 0] += bend * np.sin(2 * np.pi * mesh.geometry.x).prod(axis=1)
    space = dolfinx.fem.functionspace(mesh, ("Lagrange", order))
    u = dolfinx.fem.Function(space)
    u.interpolate(lambda x: 0.5 + x[0] - x[1] + 2 * (1 if bend else x[0]) * x[1] * x[2])
    v = ufl.TestFunction(space)
    dx = ufl.dx(metadata={"quadrature_degree": 2 * order + 1})  # order + 1 Gauss points along each axis
    residual = (-(1 + u**2) * ufl.dot(ufl.grad(u), ufl.grad(v)) + (1 - u**3) * v) * dx
    flags = {"cffi_extra_compile_args": ["-O3", "-march=native"]}
    form = dolfinx.fem.form(ufl.derivative(residual, u), jit_options=flags)

    start = time.perf_counter()
    matrix = dolfinx.fem.create_matrix(form)
    setup = time.perf_counter() - start
    times = []
    for _ in range(7):
        start = time.perf_counter()
        matrix.set_value(0)
        dolfinx.fem.assemble_matrix(matrix, form)
        times.append(time.perf_counter() - start)
    values = u.x.array
    rows = values.repeat(matrix.indptr[1:] - matrix.indptr[:-1])
    return {"version": dolfinx.__version__, "seconds": statistics.median(times), "setup_seconds": setup,
            "u_J_u": float((rows * matrix.data) @ values[matrix.indices])}


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))))
