# A standing light wave heats a weakly conducting slab between two mirrors. The slab conducts better as it warms, so the
# wave dies ever faster.
#
# "energy" of the field and "heat" in history.csv keep their sum. The last column is how much more heat there would be
# for more conductivity, by automatic differentiation through every step.
#
# Try: sigma = 100, where the field can no longer oscillate and soaks away slowly instead.
Definitions:
  end: 20
  sigma: 0.05
Mesh: {Cells: [24]}
Physics:
  Order: 3
  em: {Type: Maxwell, Conductivity: sigma*(1 + 10*T.u)}
  T:
    Type: Scalar
    conduction: {Flux_x: -0.002*dx(T.u)}
    joule: {Source: em.J_y*em.E_y}
Initial Conditions: {em.E_y: sin(2*pi*x)}
Boundary Conditions:
  mirrors: {Sides: [xmin, xmax], em: conductor, T: insulated}
Time: {Final Time: end, Time Step: 0.04, Method: ARK4}
Output:
  Interval: 5
  Integrals: {heat: T.u}
  Sensitivities: [sigma]
