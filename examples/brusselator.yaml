# Two chemicals react and diffuse. The second spreads eight times as fast as the first, so their uniform state is unstable
# and breaks into Turing's spots. Diffusion across a cell is hundreds of times as fast as the pattern grows, and the step
# follows the pattern.
#
# Linear theory gives a wavelength near 2 pi sqrt(sqrt(8)/a) = 5. "contrast" in history.csv grows, and levels off.
#
# Try: b = 9 for stripes, or b = 6.5, under the threshold (1 + a/sqrt(8))^2 = 6.7, where the noise dies away.
Definitions: {end: 40, a: 4.5, b: 7.2, side: 32}
Mesh: {Cells: [32, 32], Upper: [side, side], Periodic: [x, y]}
Physics:
  X:
    Type: Scalar
    diffusion: {Flux_x: -dx(X.u), Flux_y: -dy(X.u)}
    reaction: {Source: a - (b + 1)*X.u + X.u^2*Y.u}
  Y:
    Type: Scalar
    diffusion: {Flux_x: -8*dx(Y.u), Flux_y: -8*dy(Y.u)}
    reaction: {Source: b*X.u - X.u^2*Y.u}
Initial Conditions:
  X.u: a + 0.1*sin(7*x^2 + 3*y^2 + x*y)
  Y.u: b/a
Time: {Final Time: end, Tolerance: 1e-3}
Output:
  Interval: 10
  Integrals: {contrast: (X.u/a - 1)^2/side^2}
