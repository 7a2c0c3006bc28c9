# Hydrogen at 50 eV expands across 2 T into a plasma that is a million times thinner, in SI units and with the real
# electron mass. It sweeps the field ahead of it: at 12 ns, ideal MHD has B = 2.52 T there. A cell is 2,000 Debye
# lengths wide, and nothing here asks for capturing or floors.
#
# Try: B = 0, and the front runs at three times the speed of sound.
Definitions:
  end: 12.0e-9
  B: 2
  e: 1.602176634e-19  # C, and so J for each eV
  dense: 0.5*(1 - tanh((x - 2.0e-3)/1.0e-4))
Mesh: {Cells: [100], Upper: [0.01]}
Physics:
  em: {Type: Maxwell, Permittivity: 8.8541878e-12, Permeability: 1.25663706e-6}
  electron: {Type: Fluid, Mass: 9.1093837e-31, Charge: -e}
  ion: {Type: Fluid, Mass: 1.67262192e-27, Charge: e}
  coulomb:
    Type: Collisions
    Species: [electron, ion]
    Frequency: 2.33e-11*electron.n*(electron.T/e)^-1.5  # with a Coulomb logarithm of 8
Initial Conditions:
  em.B_z: B
  ion.n: 1.0e+24*(dense + 1.0e-6)
  ion.p: 1.0e+24*e*(50*dense + 1.0e-6)
  electron.n: ion.n
  electron.p: ion.p
Boundary Conditions:
  walls: {Sides: [xmin, xmax], em: conductor, electron: slip, ion: slip}
Time: {Final Time: end, CFL: 0.8}
Output:
  Interval: end/4
  Quantities: {T_e in eV: electron.T/e}
  Minima: {least n: "min(electron.n, ion.n)", least p: "min(electron.p, ion.p)"}
  Samples:
    line: {From: [1.0e-5], To: [0.00999], Count: 500}
