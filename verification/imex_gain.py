"""Time for three splits of the oblique wave, as light and plasma frequency rise."""

from runs import Run, panels, run, save

END = 0.5 / 2**0.5
TIMED_STEPS = 100


def error_of(result: Run) -> float:
    return float(result.table("history")["error"][-1] ** 0.5)


def seconds_of(result: Run) -> float:
    return float(result.summary()["seconds"]["stepping"])


def explicit_cost(*settings: str) -> tuple[int, float]:
    """Steps and seconds at the stability limit, extrapolated from the first steps."""
    result = run("oblique-wave", *settings, "Terms/*=explicit", f"Time/Stop When=step >= {TIMED_STEPS}")
    share = result.summary()["time"] / END
    return round(TIMED_STEPS / share), seconds_of(result) / share


def cheapest_implicit(light: str, allowed_error: float) -> Run:
    """The run with the fewest steps, doubling from 4, that is accurate enough."""
    steps = 4
    while True:
        result = run("oblique-wave", light, "Terms/*=implicit", "Time/CFL=", f"Time/Time Step=end/{steps}")
        if error_of(result) <= allowed_error:
            return result
        steps *= 2


def main() -> None:
    speeds = [1e1, 1e2, 1e3, 1e4, 1e5]
    times = []
    print("| c | plasma frequency | error | explicit | IMEX | implicit | explicit over IMEX |")
    print("|---" * 7 + "|")
    for speed in speeds:
        light = f"Definitions/c={speed:g}"
        imex = run("oblique-wave", light)
        implicit = cheapest_implicit(light, 1.1 * error_of(imex))
        costs = [explicit_cost(light), *((each.summary()["steps"], seconds_of(each)) for each in (imex, implicit))]
        times.append([seconds for _, seconds in costs])
        cells = " | ".join(f"{seconds:,.1f} s ({steps:,})" for steps, seconds in costs)
        print(f"| {speed:.0e} | {1e3 * speed:.0e} | {error_of(imex):.1e} | {cells} | "
              f"{times[-1][0] / times[-1][1]:,.0f} |", flush=True)
    narrow = ["Definitions/q=1000", "Physics/em/Coupling=reduced"]
    full = "Physics/em/Coupling=full"
    imex = run("oblique-wave", *narrow)
    print(f"skin depth 1e-3, reduced coupling: error {error_of(imex):.1e}, IMEX {seconds_of(imex):.1f} s, "
          f"explicit over IMEX {explicit_cost(*narrow)[1] / seconds_of(imex):,.0f}; "
          f"with full coupling the error is {error_of(run('oblique-wave', narrow[0], full)):.1e}")
    figure, plot = panels(1, 1)
    plot.loglog(speeds, times, "o-", label=["explicit (extrapolated)", "IMEX", "implicit"])
    plot.set(xlabel="speed of light over Alfven speed", ylabel="seconds")
    plot.legend()
    save(figure, "imex-gain")


if __name__ == "__main__":
    main()
