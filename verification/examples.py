"""Compares examples with references, prints the figures of docs/verification.md and draws its pictures.

Usage: python3 verification/examples.py [NAME]...
"""

import sys

import numpy as np

import references
from runs import panels, run, save


def brio_wu() -> None:
    mhd = references.brio_wu_mhd(8192, 0.1)
    ideal, dispersive = run("brio-wu"), run("brio-wu", "Definitions/q=100")
    line = ideal.sample("line")
    figure, axes = panels(1, 2)
    for plot, name in zip(axes, ("ion.n", "em.B_y")):
        plot.plot(line["x"], dispersive.sample("line")[name], color="C1", lw=0.8, label="skin depth 1e-2")
        plot.plot(line["x"], line[name], color="C0", label="skin depth 1e-4")
        plot.plot(mhd["x"], mhd[name], "k--", lw=0.8, label="ideal MHD")
        plot.set(xlabel="x", ylabel=name)
        exact = np.interp(line["x"], mhd["x"], mhd[name])
        print(f"L1 distance of {name} from MHD: {abs(line[name] - exact).sum() / abs(exact).sum():.2%}")
    history = ideal.table("history")
    print(f"energy drift {np.ptp(history['energy']) / history['energy'][0]:.1e}, Gauss {history['gauss'].max():.1e}")
    axes[0].legend()
    save(figure, "brio-wu")


def gem() -> None:
    figure, (fluxes, field) = panels(1, 2)
    for label, result in (("24 x 12", run("gem", "Mesh/Cells={24,12}")), ("32 x 16", run("gem"))):
        history = result.table("history")
        fluxes.plot(history["t"], history["flux"], label=f"{label} cells")
        flux = np.interp(np.arange(31), history["t"], history["flux"])
        print(f"{label}: the flux passes 1 at t = {history['t'][np.argmax(history['flux'] > 1)]:.1f}, "
              f"ends at {flux[-1]:.2f}, and rises at up to {np.diff(flux).max():.2f}; "
              f"energy drift {np.ptp(history['energy']) / history['energy'][0]:.1e}")
    fluxes.plot([14, 19], [1, 1], "k|-", label="kinetic and Hall codes")
    fluxes.set(xlabel="t", ylabel="reconnected flux")
    fluxes.legend()
    plane = run("gem").sample("plane", 2)
    most = abs(plane["em.B_z"]).max()
    figure.colorbar(field.pcolormesh(plane["x"], plane["y"], plane["em.B_z"], cmap="RdBu", vmin=-most, vmax=most))
    field.contour(plane["x"], plane["y"], plane["em.B_x"].cumsum(0) / 10 - plane["em.B_y"][0].cumsum() / 10, 14,
                  colors="k", linewidths=0.5, linestyles="solid")
    field.set(xlabel="x", ylabel="y", title="B_z and field lines at t = 20")
    save(figure, "gem")


def two_stream() -> None:
    figure, (energy, rates) = panels(1, 2)
    numbers = np.linspace(0.01, 1.1, 200)
    rates.plot(numbers, [references.two_stream_growth(k, 0.03) for k in numbers], "k", label="dispersion relation")
    for k in (0.2, 0.4, 0.6, 0.8):
        history = run("two-stream", f"Definitions/k={k}", "Definitions/end=120").table("history")
        linear = history[(history["field"] > 1e-7) & (history["field"] < 1e-4)]
        growth = np.polyfit(linear["t"], np.log(linear["field"]), 1)[0] / 2
        energy.semilogy(history["t"], history["field"], label=f"k = {k}")
        rates.plot(k, growth, "o")
        print(f"k = {k}: growth rate {growth:.4f}, theory {references.two_stream_growth(k, 0.03):.4f}")
    energy.set(xlabel="t", ylabel="electric energy", ylim=(1e-15, 1))
    rates.set(xlabel="k", ylabel="growth rate")
    energy.legend()
    rates.legend()
    save(figure, "two-stream")


def shock_bubble() -> None:
    figure, axes = panels(2, 2, 4.2)
    for output, plot in enumerate(axes.flat, start=1):
        plane = run("shock-bubble").sample("plane", output)
        for side in (1, -1):
            plot.pcolormesh(plane["x"], side * plane["y"], plane["gas.n"], vmin=0.1, vmax=1.6)
        plot.set(aspect="equal", title=f"density at t = {plane['t'][0, 0]:g}")
    save(figure, "shock-bubble")
    early = ["shock-bubble", "Definitions/end=0.4"]
    flat = run(*early, "Definitions/inside=0.5 + 0.5*tanh(40*(x + 1))")
    for label, result in (("plane interface", flat), ("bubble", run(*early))):
        axis = result.sample("plane")[0]
        print(f"{label}: pressure ratio within, on the axis, {1.4 * np.interp(-0.75, axis['x'], axis['gas.p']):.4f}")
    print(f"Riemann problem: {references.transmitted_pressure(1.22, 0.138):.4f}")


def cylinder() -> None:
    plane = run("cylinder").sample("plane")
    figure, (field, line) = panels(1, 2, 3.8)
    pressure = np.where(np.hypot(plane["x"], plane["y"]) < 1, np.nan, plane["gas.p"])
    figure.colorbar(field.pcolormesh(plane["x"], plane["y"], pressure))
    field.set(aspect="equal", title="pressure")
    axis = plane[0][plane[0]["x"] <= -1]
    pitot, standoff = references.pitot_pressure(3), 0.386 * np.exp(4.67 / 9)
    line.plot(axis["x"], axis["gas.p"], label="on the axis")
    line.axhline(pitot, color="k", ls="--", lw=0.8, label="pitot pressure")
    line.axvline(-1 - standoff, color="k", ls=":", label="Billig's stand-off")
    line.set(xlabel="x", ylabel="pressure")
    line.legend()
    save(figure, "cylinder")
    front = slice(np.argmax(axis["gas.p"] > 8) + 1)
    print(f"pressure at the nose {axis['gas.p'][-1]:.2f}, pitot {pitot:.2f}; "
          f"stand-off {-1 - np.interp(17 / 3, axis['gas.p'][front], axis['x'][front]):.3f}, Billig {standoff:.3f}")


def expansion() -> None:
    result = run("expansion")
    line, history = result.sample("line"), result.table("history")
    exact = references.field_ahead_of_expansion(line["t"][0])
    figure, (densities, fields) = panels(1, 2)
    for output in range(0, 5, 2):
        shown = result.sample("line", output)
        densities.semilogy(1e3 * shown["x"], shown["ion.n"], label=f"{1e9 * shown['t'][0]:.0f} ns")
        fields.plot(1e3 * shown["x"], shown["em.B_z"])
    fields.axhline(exact, color="k", ls="--", lw=0.8, label="ideal MHD, ahead")
    densities.set(xlabel="x in mm", ylabel="ions in a cubic metre")
    fields.set(xlabel="x in mm", ylabel="B in T")
    densities.legend()
    fields.legend()
    save(figure, "expansion")
    print(f"B ahead {line['em.B_z'][line['x'] > 6e-3].mean():.4f}, ideal MHD {exact:.4f}; {len(history) - 1} steps; "
          f"energy {history['energy'][-1] / history['energy'][0] - 1:+.1e}, Gauss {history['gauss'].max():.1e}")


def ionisation() -> None:
    history = run("ionisation").table("history")
    figure, axes = panels(1, 2)
    for plot, name, exact in zip(axes, ("ionised", "electron_volts"), references.ionising_hydrogen(history["t"])):
        plot.plot(1e6 * history["t"], exact, "k", lw=0.8, label="rate equations")
        plot.plot(1e6 * history["t"][::5], history[name][::5], ".", label="every fifth step")
        plot.set(xlabel="t in microseconds", ylabel=name.replace("_", " "))
        print(f"{name}: largest relative error {abs(history[name] / exact - 1).max():.1e} in {len(exact) - 1} steps")
    axes[0].legend()
    save(figure, "ionisation")


if __name__ == "__main__":
    cases = {case.__name__.replace("_", "-"): case
             for case in (brio_wu, gem, two_stream, shock_bubble, cylinder, expansion, ionisation)}
    for chosen in sys.argv[1:] or cases:
        print(f"== {chosen}", flush=True)
        cases[chosen]()
