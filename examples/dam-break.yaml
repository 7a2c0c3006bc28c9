# The shallow-water equations as two conservation laws. A dam holds back water twice as deep as that below it, and goes
# at t = 0. A bore runs downstream and a rarefaction upstream.
#
# Stoker's solution has a depth of 1.4538 between the two, and the bore at x = 4.183 t.
#
# Try: Shock Capturing = false, to see the polynomials ring.
Definitions:
  end: 1
  g: 9.81
  speed: abs(flow.u/depth.u) + sqrt(g*depth.u)
Mesh: {Cells: [200], Lower: [-6], Upper: [6]}
Physics:
  depth:
    Type: Scalar
    Space: L2
    Shock Capturing: true
    flux: {Flux_x: flow.u, Wave Speed: speed}
  flow:
    Type: Scalar
    Space: L2
    Shock Capturing: true
    flux: {Flux_x: flow.u^2/depth.u + g*depth.u^2/2, Wave Speed: speed}
Initial Conditions:
  depth.u: 'x < 0 ? 2 : 1'
Boundary Conditions:
  walls: {Sides: [xmin, xmax], depth: insulated, flow: prescribed, flow.u: -flow.u}
Time: {Final Time: end, CFL: 0.8, Method: SSPRK33}
Output:
  Integrals: {volume: depth.u}
  Samples:
    line: {From: [-6], To: [6], Count: 601}
