"""Runs every benchmark that suits a build, and writes what they give to one JSON file."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "build/peers"


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def larmor_bench(programs: Path, cells: int, order: int, *only: str, ranks: int = 1,
                 settings: tuple[str, ...] = ()) -> Any:
    with tempfile.NamedTemporaryFile() as file:
        launcher = ["mpirun", "-n", ranks] if ranks > 1 else []
        print(output_of(*launcher, programs / "larmor", "bench", "--cells", cells, "--order", order,
                        "--json", file.name, *(f"--only={name}" for name in only),
                        *(f"--set={setting}" for setting in settings)), file=sys.stderr)
        return json.loads(Path(file.name).read_text())


def against_peers(programs: Path, cells: int, order: int, bend: float) -> Any:
    """All three must find the same u . J(u) u. A bent mesh has a state that its elements hold too."""
    bent = (f"Mesh/Map_x=x + {bend}*sin(2*pi*x)*sin(2*pi*y)*sin(2*pi*z)", "Initial Conditions/c.u=0.5 + x - y + 2*y*z")
    larmor = larmor_bench(programs, cells, order, "diffusion", settings=bent if bend else ())["results"]
    python = ("micromamba", "run", "-p", PEERS, "python")
    peers = {"DOLFINx": json.loads(output_of(*python, ROOT / "bench/peers/dolfinx_jacobian.py", cells, order, bend)),
             "MFEM": json.loads(output_of(PEERS / "bin/mfem_operator", cells, order, bend))}
    for name, peer in peers.items():
        if not abs(peer["u_J_u"] / larmor["diffusion assembled Jacobian"]["u_J_u"] - 1) < 1e-9:
            raise SystemExit(f"{name} and Larmor disagree at order {order}")
    return {"cells": cells**3, "order": order, "is_bent": bend != 0, "Larmor": larmor} | peers


def measure(programs: Path) -> Any:
    results: dict[str, Any] = {}
    if "Serial" in output_of(programs / "larmor", "--version"):
        results["larmor"] = larmor_bench(programs, 20, 2)
        results["two ranks"] = larmor_bench(programs, 20, 2, ranks=2)
        results["peers"] = [against_peers(programs, 48 // order, order, bend)
                            for bend in (0, 0.04) for order in (1, 2, 3)]
    else:
        results["larmor"] = larmor_bench(programs, 46, 2, "fluid", "plasma")
        for cells, order, name in ((32, 2, "fronts"), (48, 3, "diffusion"), (126, 1, "maxwell")):
            results["larmor"]["results"] |= larmor_bench(programs, cells, order, name)["results"]
    results["conventional"] = json.loads(output_of(programs / "bench_conventional"))
    results["ad"] = [entry for style in ("flat", "hierarchical")
                     for entry in json.loads(output_of(programs / f"bench_ad_{style}"))]
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's folder bin")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    arguments.file.write_text(json.dumps(measure(arguments.programs), indent=1))
