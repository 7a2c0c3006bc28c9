"""Draws a small deck of mixed features from a seed.

It is written in the units L, T, M, Q and N (a number density), in the place X, Y, Z and the time S of the unit problem,
and with the sign `flip` of a mirror across x. So its Definitions alone put it into other units or another place.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from random_fronts import Dice

Deck = dict[str, Any]
AXES = "xyz"
UNITS = {"L": 1.0, "T": 1.0, "M": 1.0, "Q": 1.0, "N": 1.0, "U": 1.0, "flip": 1.0, "shift": 0.0}
STIFF = {"a heat bath", "viscosity", "collisions", "conduction", "stiff", "a sink", "diffusion"}
DERIVED = {"V": "L/T", "P": "N*M*V^2", "B": "M/(Q*T)", "E": "V*B", "S": "t/T", "X": "flip*(x/L - shift) + 0.5"}


@dataclass
class Draft:
    dice: Dice
    dimension: int
    cells: list[int]
    is_periodic: bool
    is_steady: bool
    physics: Deck = field(default_factory=dict)
    initial: Deck = field(default_factory=dict)
    low: Deck = field(default_factory=dict)  # The conditions at X = 0,
    high: Deck = field(default_factory=dict)  # and at X = 1.
    fields: dict[str, str] = field(default_factory=dict)  # What is compared, without units, by its group and a name.
    features: list[str] = field(default_factory=list)
    movable: list[str] = field(default_factory=list)  # Terms that are mild enough for either side.
    has_jump: bool = False
    has_flux: bool = False

    def maybe(self, chance: float, feature: str) -> bool:
        if self.dice.random() >= chance:
            return False
        self.features.append(feature)
        return True

    def number(self, low: float, high: float) -> float:
        return float(f"{self.dice.between(low, high):.3g}")

    def wave(self) -> str:
        phase = " + ".join(f"{self.dice.choice([1, -1])}*{axis}" for axis in "XYZ"[:self.dimension])
        return f"sin(2*pi*({phase}) + {self.dice.uniform(0, 6):.2f})"

    def hump(self) -> str:
        """It vanishes on the sides."""
        return self.wave() if self.is_periodic else f"sin(pi*X)^2*{self.wave()}"

    def layered(self, most: float) -> str:
        """A factor that jumps at a face."""
        return f"(X < {self.dice.randrange(1, self.cells[0]) / self.cells[0]!r} ? 1 : {self.number(1 / most, most)})"

    def in_time(self) -> str:
        if self.is_steady:
            return "1"
        start, width = self.dice.uniform(0.1, 0.7), self.number(0.01, 0.2)
        return self.dice.choice(["1", "1", f"sin({self.number(2, 12)}*S)", "S^2",
                                 f"(S > {start:.3f} && S < {start + width:.3f} ? {0.3 / width:.3g} : 0)"])

    def along(self, axis: str, value: str) -> str:
        """A component of a polar vector."""
        return f"flip*({value})" if axis == "x" else value

    def side(self, block: str, low: Deck | str, high: Deck | str) -> None:
        for side, condition in ((self.low, low), (self.high, high)):
            side |= {block: condition} if isinstance(condition, str) else condition


def add_fluid(draft: Draft, name: str, mass: float, density: str, temperature: float, speed: float) -> Deck:
    block: Deck = {"Type": "Fluid", "Mass": f"{mass}*M"}
    draft.physics[name] = block
    draft.initial |= {f"{name}.n": f"N*({density})", f"{name}.p": f"P*{temperature}*({density})"}
    for axis in "xy" if speed else "":
        draft.initial[f"{name}.u_{axis}"] = draft.along(axis, f"V*{speed}*{draft.hump()}")
    draft.movable.append(f"{name}.flux")
    draft.has_flux = True
    return block


def compare_fluid(draft: Draft, name: str) -> None:
    draft.fields |= {f"{name} n": f"{name}.n/N", f"{name} p": f"{name}.p/P", f"{name} u/x": f"flip*{name}.u_x/V",
                     f"{name} u/y": f"{name}.u_y/V"}


def add_gas_sources(draft: Draft, gas: Deck) -> None:
    sources = {}
    if draft.maybe(0.3, "gravity"):
        sources["gravity"] = {"Acceleration_x": f"flip*V/T*{draft.number(0.01, 0.1)}*{draft.in_time()}"}
    if draft.maybe(0.3, "heating"):
        power = f"P/T*{draft.number(0.01, 0.1)}*(1 + 0.5*{draft.wave()})"
        sources["heating"] = {"Energy": f"{power}*abs({draft.in_time()})"}
    draft.movable += [f"gas.{name}" for name in sources]
    if draft.maybe(0.2, "a heat bath"):
        sources["bath"] = {"Energy": f"{draft.number(0.3, 1e6)}/T*gas.n*(0.1*M*V^2 - gas.T)"}
    if sources:
        gas["Sources"] = sources


def add_gas(draft: Draft) -> None:
    draft.features.append("gas")
    draft.has_jump = draft.maybe(0.15, "a shock")
    density = "X < 0.487 ? 1 : 0.3" if draft.has_jump else f"1 + {draft.number(1e-3, 0.1)}*{draft.hump()}"
    gas = add_fluid(draft, "gas", 1, density, 0.1, draft.number(1e-3, 0.03))
    compare_fluid(draft, "gas")
    gas["Face Flux"] = draft.dice.choice(["Rusanov", "HLLC"])
    add_gas_sources(draft, gas)
    wall: Deck = {"gas": "slip"}
    if draft.maybe(0.3, "viscosity"):
        gas["Viscosity"] = f"P*T*{draft.number(1e-3, 0.1)}*{draft.layered(10)}"
        gas["Heat Conductivity"] = f"N*L*V*{draft.number(1e-3, 0.1)}"
        wall = draft.dice.choice([wall, {"gas": "no-slip"}, {"gas": "slip", "gas.T": "0.1*M*V^2*(1 + 0.1*S)"}])
    inlet = {"gas": "prescribed", "gas.n": "N", "gas.p": "0.1*P*(1 + 0.1*S^2)", "gas.u_x": 0}
    low = draft.dice.choice([wall, wall, inlet])
    high = draft.dice.choice([wall, wall, {"gas": "outflow"}])
    draft.side("gas", low, high)
    # Heat drives the gas away from the state that the inlet holds.
    draft.has_jump |= low is inlet and any("Energy" in source for source in gas.get("Sources", {}).values())
    if not draft.maybe(0.4, "a second gas"):
        return
    add_fluid(draft, "trace", 1, f"{draft.number(1e-8, 1)}*(1 + 0.1*{draft.hump()})", 0.1, 0)
    draft.fields["trace n"] = "trace.n/N"
    draft.side("trace", "slip", "slip")
    if draft.maybe(0.6, "collisions"):
        draft.physics["drag"] = {"Type": "Collisions", "Species": ["trace", "gas"],
                                 "Frequency": f"{draft.number(0.1, 1e6)}/T*gas.n/N"}
        if high is not wall:  # Held by a wall, it would push on the open side, where no condition answers a force.
            draft.side("trace", "slip", "outflow")
            draft.has_jump |= low is inlet  # Gas that enters sweeps it off its wall.
    if draft.maybe(0.5, "an avalanche"):
        draft.has_jump |= low is inlet  # So does a reaction that uses the gas up.
        draft.physics["avalanche"] = {"Type": "Reaction", "Reactants": ["trace", "gas"],
                                      "Products": ["trace", "trace"], "Rate": f"{draft.number(0.3, 3)}/(N*T)"}


def add_maxwell(draft: Draft, light_speed: float, medium: str = "1") -> Deck:
    block: Deck = {"Type": "Maxwell", "Permeability": "B^2/P", "Permittivity": f"N*M/B^2/{light_speed**2!r}*{medium}"}
    draft.physics["em"] = block
    return block


def add_light(draft: Draft) -> None:
    draft.features.append("light")
    block = add_maxwell(draft, 0.5, draft.layered(3) if draft.maybe(0.3, "layers") else "1")
    amplitude, ambient = draft.number(1e-5, 1), draft.dice.choice([0, 0, 1])
    is_driven = draft.maybe(0.4, "an antenna")
    if is_driven:
        block["Current_z"] = f"P/(B*L)*{amplitude}*{draft.hump()}*sin({draft.number(1, 6)}*S)"
    if not is_driven or draft.dice.random() < 0.5:
        draft.initial["em.E_z"] = f"E*{amplitude}*{draft.hump()}"
    draft.initial["em.B_z"] = f"flip*B*{ambient}"
    if draft.maybe(0.3, "conduction"):
        switch = draft.dice.choice(["1", f"(S > {draft.dice.uniform(0.5, 0.9):.3f} ? 30 : 0.1)"])
        block["Conductivity"] = f"N*M/(B^2*T)*{draft.number(0.3, 3)}*{switch}"
    kinds = ["conductor", "absorbing"] + ([] if ambient else ["symmetry"])
    draft.side("em", draft.dice.choice(kinds), draft.dice.choice(kinds))
    draft.fields |= {"em/E": f"em.E_z/E/{amplitude}", "em/B": f"flip*em.B_y/B/{2 * amplitude}"}
    draft.movable.append("em.curl")


def add_magnetic_field(draft: Draft, is_stiff: bool) -> None:
    """With the motional E. A stiff plasma's cells are 50 to 1,000 skin depths wide."""
    along = draft.number(0.03, 0.3) if is_stiff and draft.maybe(0.5, "at an angle") else 0
    draft.initial |= {"em.B_x": f"{along}*B", "em.B_z": "flip*0.3*B", "em.E_x": "-ion.u_y*em.B_z",
                      "em.E_y": "ion.u_x*em.B_z", "em.E_z": "ion.u_y*em.B_x"}


def add_plasma(draft: Draft) -> None:
    """Either every frequency is resolved, or the fast ones are far above the step and only slow fields are compared."""
    is_stiff = draft.maybe(0.65, "stiff")
    draft.features.append("plasma")
    charge, ratio = (draft.number(1e3, 1e4), draft.dice.choice([25, 100])) if is_stiff else (draft.number(0.3, 1), 4)
    add_maxwell(draft, draft.number(300, 3000) if is_stiff else 1)
    density = f"1 + {draft.number(1e-3, 0.05)}*{draft.hump()}"
    add_fluid(draft, "ion", 1, density, 0.05, draft.number(1e-3, 0.02))["Charge"] = f"{charge}*Q"
    add_fluid(draft, "electron", 1 / ratio, density, 0.5 / ratio, 0)["Charge"] = f"{-charge}*Q"
    draft.initial |= {f"electron.u_{axis}": f"ion.u_{axis}" for axis in "xy"}
    if is_stiff and draft.is_periodic and draft.maybe(0.6, "a drift"):
        draft.initial["ion.u_x"] += f" + flip*V*{draft.number(0.05, 0.5)}"
    if draft.maybe(0.7, "magnetised"):
        add_magnetic_field(draft, is_stiff)
    if draft.maybe(0.4, "collisions"):
        draft.physics["coulomb"] = {"Type": "Collisions", "Species": ["electron", "ion"],
                                    "Frequency": f"{draft.number(0.1, 100)}/T*ion.n/N"}
    for block, kind in (("ion", "slip"), ("electron", "slip"), ("em", "conductor")):
        draft.side(block, kind, kind)
    compare_fluid(draft, "ion")
    if not is_stiff:
        draft.movable += ["em.curl", "ion.magnetic", "electron.electric"]
        compare_fluid(draft, "electron")


def add_reactions(draft: Draft, scalar: Deck, name: str) -> None:
    u = f"({name}.u/U)"
    if draft.maybe(0.5, "a source"):
        scalar["source"] = {"Source": f"U/T*{draft.number(1e-3, 1)}*(1 + 0.5*{draft.wave()})*{draft.in_time()}"}
        draft.movable.append(f"{name}.source")
    if draft.is_steady or draft.maybe(0.3, "a sink"):
        rate = draft.number(0.3, 1e7)
        scalar["sink"] = {"Source": f"U/T*{rate}*(1 + 0.2*{draft.wave()} - {u} - {draft.dice.choice([0, 1])}*{u}^3)"}
    elif draft.maybe(0.2, "growth"):
        scalar["growth"] = {"Source": f"U/T*{draft.number(0.5, 4)}*{u}*(1 - abs({u}))"}


def add_heat(draft: Draft) -> None:
    draft.features.append("diffusion")
    diffusivity = f"L*V*{draft.number(0.01, 100)}*" + draft.dice.choice(["1", draft.layered(1e3), "(1 + (c.u/U)^2)"])
    name = draft.dice.choice(["flux", "diffusion"])
    scalar: Deck = {"Type": "Scalar", name: {f"Flux_{a}": f"-{diffusivity}*d{a}(c.u)" for a in AXES[:draft.dimension]}}
    if draft.maybe(0.4, "wind"):
        carried = "gas" in draft.physics
        scalar["wind"] = {"Flux_x": "gas.u_x*c.u" if carried else f"flip*V*{draft.number(0.03, 0.3)}*c.u"}
        draft.has_flux = True
        draft.movable.append("c.wind")
    add_reactions(draft, scalar, "c")
    draft.physics["c"] = scalar
    level = draft.dice.choice([0, 1, 30 if draft.is_steady else 1])
    amplitude = draft.dice.choice([draft.number(1e-4, 0.5), 0 if "source" in scalar else 0.3])
    draft.initial["c.u"] = f"U*({level} + {amplitude}*{draft.hump()})"
    rising = "1" if draft.is_steady else "S^2"
    kinds: list[Deck | str] = ["insulated", {"c": "prescribed", "c.u": f"U*({min(level, 1)} + 0.2*{rising})"},
                               {"c": "flux", "c.flux": f"V*{draft.number(0.1, 10)}*(c.u - {min(level, 1)}*U)"}]
    draft.side("c", draft.dice.choice(kinds), draft.dice.choice(kinds))
    draft.fields["c"] = "c.u/U"


def add_tracer(draft: Draft) -> None:
    draft.features.append("tracer")
    speed = draft.number(0.1, 0.5)
    velocity = f"V*{speed}*" + draft.dice.choice(["1", "2*S", draft.layered(2), "(1 + 0.1*w.u/U)"])
    scalar: Deck = {"Type": "Scalar", "Space": "L2"}
    parts = draft.dice.choice([1, 1, 3])
    for part in range(parts):
        scalar[f"part{part}"] = {"Flux_x": f"flip*{velocity}/{parts}*w.u", "Wave Speed": f"1.2*{velocity}/{parts}"}
    if draft.maybe(0.2, "a jump"):
        draft.has_jump = scalar["Shock Capturing"] = True
    add_reactions(draft, scalar, "w")
    draft.physics["w"] = scalar
    draft.initial["w.u"] = "U*(X < 0.487 ? 1 : 0.2)" if "Shock Capturing" in scalar else f"U*(0.5 + 0.3*{draft.hump()})"
    draft.side("w", {"w": "prescribed", "w.u": "U*(0.5 + 0.2*S^2)"}, "outflow")
    draft.fields["w"] = "w.u/U"
    draft.movable.append("w.part*")
    draft.has_flux = True


def add_potential(draft: Draft) -> None:
    """It draws the diffusing scalar back from where that is dense."""
    draft.features.append("potential")
    draft.physics["v"] = {"Type": "Mixed Poisson", "Source": "c.u/L^2"}
    draft.physics["c"]["drift"] = {"Flux_x": f"L*V*{draft.number(0.01, 0.3)}*v.q_x"}
    far: list[Deck] = [{"v": "insulated"}, {"v": "prescribed", "v.phi": "U"}]
    draft.side("v", {"v": "prescribed", "v.phi": 0}, draft.dice.choice(far))
    draft.fields["v"] = "v.phi/U"
    draft.movable.append("c.drift")


def draw_time(draft: Draft) -> Deck:
    dice = draft.dice
    control = dice.choice(["Time Step", "Tolerance"] + (["CFL", "CFL"] if draft.has_flux else []))
    methods = ["ARK3", "ARK3", "ARK4"] + ([] if control == "Tolerance" else ["ARS443"])
    if control != "Tolerance" and not STIFF & set(draft.features):
        methods.append("SSP3_433")  # Its last stage is not its result, so it is of first order on stiff problems.
    method = dice.choice(methods)
    draft.features.append(f"{method} by {control}")
    steps = dice.choice([30, 50]) * (3 if "plasma" in draft.features else 1)
    value = {"Time Step": f"T/{steps}", "CFL": dice.choice([0.5, 0.8, 0.95]), "Tolerance": 1e-4}
    time = {"Final Time": "T", "Method": method, control: value[control]}
    # CFL steps over implicit waves, and these are compared.
    return time | ({"Longest Step": "T/30"} if control == "CFL" and "em" in draft.physics else {})


def draw(seed: int) -> tuple[Deck, Draft]:
    dice = Dice(seed)
    dimension = dice.choice([1] * 15 + [2] * 4 + [3])
    cells = [[dice.randrange(10, 20)], [dice.randrange(5, 8), 4], [4, 3, 3]][dimension - 1]
    draft = Draft(dice, dimension, cells, dice.random() < 0.35, dice.random() < 0.12)
    draft.physics["Order"] = order = dice.choice([[1, 2, 2, 3, 4], [1, 2, 2], [1]][dimension - 1])
    draft.features.append(f"{dimension}D of order {order}" + (", periodic" if draft.is_periodic else ""))
    mesh: Deck = {"Cells": cells, "Lower": ["L*(shift - 0.5)", 0, 0][:dimension],
                  "Upper": ["L*(shift + 0.5)", "L", "L"][:dimension],
                  "Periodic": list(AXES[not draft.is_periodic:dimension])}
    if dimension == 2 and draft.maybe(0.25, "simplices"):
        mesh["Cell Type"] = "simplex"
    if not draft.is_steady:
        resolves_waves = dimension == 1 and order > 1
        choices: list[list[Callable[[Draft], None]]] = [
            [], [], [add_gas], [add_gas], [add_light], [add_gas, add_light],
            [add_plasma if resolves_waves else add_gas]]
        for add in dice.choice(choices):
            add(draft)
        if dice.random() < 0.3:
            add_tracer(draft)
    if len(draft.physics) == 1 or dice.random() < 0.3:
        add_heat(draft)
        if not draft.is_periodic and dice.random() < 0.25:
            add_potential(draft)
    deck: Deck = {"Definitions": UNITS | DERIVED | {axis.upper(): f"{axis}/L" for axis in AXES[1:dimension]},
                  "Mesh": {key: value for key, value in mesh.items() if value}, "Physics": draft.physics,
                  "Initial Conditions": draft.initial, "Output": {"Fields": False}}
    if not draft.is_periodic:
        deck["Boundary Conditions"] = {"low": {"Sides": ["xmin"]} | draft.low, "high": {"Sides": ["xmax"]} | draft.high}
    if draft.is_steady:
        draft.features.append("steady")
    else:
        deck["Time"] = draw_time(draft)
        deck["Output"]["Interval"] = "T/2"
        if draft.maybe(0.2, "auto"):
            deck["Terms"] = {"*": "auto"}
    return deck, draft
