# A plate is heated, conducts, and radiates through the term of terms.cpp. The heater is chosen so that the steady
# temperature is known.
Definitions:
  bump: sin(pi*x)*sin(pi*y)
  exact: 1 + bump
Mesh: {Cells: [16, 16]}
Physics:
  Order: 3
  plate:
    Type: Scalar
    conduction: {Flux_x: -dx(plate.u), Flux_y: -dy(plate.u)}
    heater: {Source: 2*pi^2*bump + 0.5*(exact^4 - 1)}
  glow: {Type: Radiation, Temperature: plate.u, Emissivity: 0.5, Ambient: 1}
Initial Conditions: {plate.u: 1}
Boundary Conditions:
  rim: {Sides: [xmin, xmax, ymin, ymax], plate: prescribed, plate.u: 1}
