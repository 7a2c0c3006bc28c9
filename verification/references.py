"""Solutions that owe nothing to Larmor."""

import numpy as np
from scipy.integrate import quad, solve_ivp
from scipy.optimize import brentq

from runs import Array


def brio_wu_mhd(cells: int, end: float) -> dict[str, Array]:
    """Ideal MHD by finite volumes: minmod slopes, the Rusanov flux and Heun's method."""
    gamma, bx = 5 / 3, 0.75

    def primitive(state: Array) -> Array:
        n, mx, my, by, energy = state
        return np.array([n, mx / n, my / n, by, (gamma - 1) * (energy - 0.5 * ((mx**2 + my**2) / n + by**2))])

    def conserved(values: Array) -> Array:
        n, ux, uy, by, p = values
        return np.array([n, n * ux, n * uy, by, p / (gamma - 1) + 0.5 * (n * (ux**2 + uy**2) + by**2)])

    def flux(values: Array) -> Array:
        n, ux, uy, by, p = values
        total = p + 0.5 * by**2
        return np.array([n * ux, n * ux**2 + total, n * ux * uy - bx * by, ux * by - uy * bx,
                         (conserved(values)[4] + total) * ux - bx * by * uy])

    def fastest(values: Array) -> Array:
        n, ux, _, by, p = values
        return np.asarray(abs(ux) + np.sqrt((gamma * p + bx**2 + by**2) / n))

    def rate(state: Array) -> Array:
        values = np.pad(primitive(state), ((0, 0), (2, 2)), mode="edge")
        behind, ahead = np.diff(values)[:, :-1], np.diff(values)[:, 1:]
        slope = np.where(behind * ahead > 0, np.where(abs(behind) < abs(ahead), behind, ahead), 0)
        left, right = (values[:, 1:-1] + slope / 2)[:, :-1], (values[:, 1:-1] - slope / 2)[:, 1:]
        jump = np.maximum(fastest(left), fastest(right)) * (conserved(right) - conserved(left))
        return np.asarray(-cells * np.diff(flux(left) + flux(right) - jump) / 2)

    x = (np.arange(cells) + 0.5) / cells
    state = conserved(np.where(x < 0.5, np.c_[[1, 0, 0, 1, 1]], np.c_[[0.125, 0, 0, -1, 0.1]]))
    steps = round(8 * cells * end)
    for _ in range(steps):
        first = state + end / steps * rate(state)
        state = (state + first + end / steps * rate(first)) / 2
    return {"x": x, "ion.n": state[0], "em.B_y": state[3]}


def two_stream_growth(k: float, sound_speed_squared: float) -> float:
    """For beams at speeds 1 and -1 whose plasma frequency together is 1."""
    thermal = k**2 * sound_speed_squared
    a, b = np.poly1d([1, -2 * k, k**2 - thermal]), np.poly1d([1, 2 * k, k**2 - thermal])
    return float((2 * a * b - a - b).roots.imag.max())


def transmitted_pressure(mach: float, density: float, gamma: float = 1.4) -> float:
    """Behind a plane shock that has passed into a lighter gas, over the pressure ahead."""
    def speed_behind_shock(ratio: float, n: float) -> float:
        return float((ratio - 1) * np.sqrt(2 / (gamma * n * ((gamma + 1) * ratio + gamma - 1))))

    incident = (2 * gamma * mach**2 - gamma + 1) / (gamma + 1)
    sound = np.sqrt(incident * ((gamma - 1) * mach**2 + 2) / ((gamma + 1) * mach**2))

    def mismatch(ratio: float) -> float:
        expansion = 2 * sound / (gamma - 1) * (1 - (ratio / incident) ** ((gamma - 1) / (2 * gamma)))
        return float(speed_behind_shock(incident, 1) + expansion - speed_behind_shock(ratio, density))

    return float(brentq(mismatch, 1, incident))


def pitot_pressure(mach: float, gamma: float = 1.4) -> float:
    """Rayleigh's formula: a normal shock, then isentropic compression to rest."""
    shock = (2 * gamma * mach**2 - gamma + 1) / (gamma + 1)
    return float(((gamma + 1) * mach**2 / 2) ** (gamma / (gamma - 1)) / shock ** (1 / (gamma - 1)))


def ionising_hydrogen(times: Array) -> tuple[Array, Array]:
    """The ionised share and the electrons' temperature in eV."""
    total = 1.001e20

    def rates(_: float, state: Array) -> list[float]:
        share, temperature = state
        u = 13.6 / temperature
        frequency = 2.91e-14 * u**0.39 * np.exp(-u) / (0.232 + u) * total * (1 - share)
        return [frequency * share, (5e6 - 13.6 * frequency) / 1.5 - frequency * temperature]

    share, temperature = solve_ivp(rates, (0, times[-1]), [1e17 / total, 2], t_eval=times, rtol=1e-10, atol=1e-14).y
    return share, temperature


def field_ahead_of_expansion(end: float) -> float:
    """B in expansion.yaml by ideal MHD. A simple fast wave runs into the dense plasma, whose edge is a piston on the
    field ahead; the thin plasma there has no inertia to speak of."""
    permeability, field, gap = 1.25663706e-6, 2.0, 8e-3
    density, pressure = 1e24 * (1.67262192e-27 + 9.1093837e-31), 2 * 1e24 * 50 * 1.602176634e-19

    def total_pressure(thinning: float) -> float:
        return float(pressure * thinning ** (5 / 3) + (field * thinning) ** 2 / (2 * permeability))

    def fast_speed(thinning: float) -> float:
        return float(np.sqrt((5 / 3 * pressure * thinning ** (2 / 3) + field**2 * thinning / permeability) / density))

    def piston_speed(_: float, travel: Array) -> list[float]:
        ahead = (field * gap / (gap - travel[0])) ** 2 / (2 * permeability)
        thinning = brentq(lambda r: total_pressure(r) - ahead, 0, 1)
        return [quad(lambda r: fast_speed(r) / r, thinning, 1)[0]]

    return float(field * gap / (gap - solve_ivp(piston_speed, (0, end), [0], rtol=1e-8, atol=1e-12).y[0, -1]))
