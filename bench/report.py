"""Prints the figures of measure.py's files for a CPU and a GPU, and draws the pictures of docs/performance.md."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
# The peer, Larmor's work, the peer's timing, and the name of the comparison.
PEER_COMPARISONS = (("DOLFINx", "assembled Jacobian", "seconds", "DOLFINx, assembled Jacobian"),
                    ("MFEM", "J v", "seconds", "MFEM, J v of the same operator"),
                    ("MFEM", "J v", "diffusion_seconds", "MFEM, J v of its diffusion term alone"))


def conventional_speedups(run: Any) -> dict[str, float]:
    """Over the best workset size and kind of Fad."""
    speedups = {}
    for problem in ("diffusion", "mixed Poisson"):
        ours, *others = (entry for entry in run["conventional"] if entry["problem"] == problem)
        speedups[problem] = min(entry["seconds"] for entry in others) / ours["seconds"]
    return speedups


def speedups(cpu: Any, gpu: Any) -> dict[str, float]:
    result = {f"conventional, {problem}, {machine}": speedup for machine, run in (("CPU", cpu), ("GPU", gpu))
              for problem, speedup in conventional_speedups(run).items()}
    for peer, work, timing, label in PEER_COMPARISONS:
        for run in cpu["peers"]:
            seconds = run["Larmor"][f"diffusion {work}"]["seconds"]
            result[f"{label}, order {run['order']}{', bent' if run['is_bent'] else ''}"] = run[peer][timing] / seconds
    return result


def print_figures(cpu: Any, gpu: Any) -> None:
    for name, speedup in speedups(cpu, gpu).items():
        print(f"{name}: {speedup:.1f} times")
    for run in cpu["peers"]:
        product, residual = (run["Larmor"][f"diffusion {work}"]["seconds"] for work in ("J v", "residual"))
        print(f"order {run['order']}: J v is {product / residual:.2f} residuals")
    one, two = cpu["larmor"], cpu["two ranks"]
    print(f"two ranks, triad: {two['triad_bytes_per_second'] / one['triad_bytes_per_second']:.2f} times")
    for work, entry in one["results"].items():
        print(f"two ranks, {work}: {entry['seconds'] / two['results'][work]['seconds']:.2f} times")
    for on_cpu, on_gpu in zip(cpu["ad"], gpu["ad"]):
        times = " | ".join(f"{1e9 * entry['seconds'] / entry['items']:,.1f}" for entry in (on_cpu, on_gpu))
        print(f"| {on_cpu['kernel']} | {on_cpu['variant']} | {times} |")


def draw_speedups(bars: dict[str, float]) -> Figure:
    """The axis is linear from 0, so that lengths are in proportion. A dashed line marks equal speed."""
    figure = Figure(figsize=(9, 6), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(list(bars), list(bars.values())), fmt=" %.1f")
    axes.axvline(1, color="k", linestyle="--", linewidth=1)
    axes.set(xlabel="the other's time over Larmor's (dashed: equal speed)", xlim=(0, 1.1 * max(bars.values())))
    axes.invert_yaxis()
    return figure


def draw_rooflines(cpu: Any, gpu: Any) -> Figure:
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    intensity = np.geomspace(0.2, 30)
    for axes, title, run in zip(figure.subplots(1, 2), ("one core", "GPU"), (cpu, gpu)):
        roof = np.minimum(run["larmor"]["peak_flops"], run["larmor"]["triad_bytes_per_second"] * intensity)
        axes.loglog(intensity, roof / 1e9, "k")
        for entry in run["ad"]:
            variant = entry["variant"]
            kind = next((k for k, fad in enumerate(("dual", "SFad", "SLFad", "DFad")) if fad in variant), 4)
            colour = f"C{kind + ('strided' in variant)}"
            axes.plot(entry["flops_per_item"] / entry["bytes_per_item"],
                      entry["flops_per_item"] * entry["items"] / entry["seconds"] / 1e9,
                      "*" if kind == 0 else "o" if "flat" in variant else "^", color=colour,
                      fillstyle="none" if "scratch" in variant else "full",
                      label=None if "scratch" in variant else f"{entry['kernel']}, {variant}")
        axes.set(title=title, xlabel="flops a byte", ylabel="GFLOP/s")
    axes.legend(fontsize=6, loc="lower right", title="hollow: with scratch", title_fontsize=6)
    return figure


def main(cpu: Any, gpu: Any) -> None:
    print_figures(cpu, gpu)
    draw_speedups(speedups(cpu, gpu)).savefig(IMAGES / "speedups.png", dpi=90)
    draw_rooflines(cpu, gpu).savefig(IMAGES / "roofline.png", dpi=90)


if __name__ == "__main__":
    main(*(json.loads(Path(name).read_text()) for name in sys.argv[1:]))
