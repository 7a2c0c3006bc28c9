# A quarter of a Bennett pinch of hydrogen at 1 keV, in SI units, for one crossing of its radius by ion sound. It is in
# equilibrium, so its change is its error.
Definitions:
  e: 1.602176634e-19
  mu: 1.25663706e-6
  n: 4.0e+24
  T: 1000*e
  a: 1.0e-3
  B: sqrt(4*mu*n*T)
  core: 1/(1 + (x^2 + y^2)/a^2)^2
  crossing: a*sqrt(1.67262192e-27/T)
Mesh: {Cells: [12, 12], Upper: [4*a, 4*a]}
Physics:
  em: {Type: Maxwell, Permittivity: 8.8541878e-12, Permeability: mu}
  electron: {Type: Fluid, Mass: 9.1093837e-31, Charge: -e}
  ion: {Type: Fluid, Mass: 1.67262192e-27, Charge: e}
Initial Conditions:
  em.A_z: B*a/4*log(core)
  ion.n: n*(core + 0.02)
  ion.p: T*ion.n
  ion.u_z: 4*T/(e*B*a)*core/(core + 0.02)
  electron.n: ion.n
  electron.p: ion.p
  electron.u_z: -ion.u_z
Boundary Conditions:
  mirrors: {Sides: [xmin, ymin], em: symmetry, electron: slip, ion: slip}
  wall: {Sides: [xmax, ymax], em: conductor, electron: slip, ion: slip}
Time: {Final Time: crossing, CFL: 0.8}
Output:
  Fields: false
  Integrals: {change: abs(ion.n - n*(core + 0.02)), ions: ion.n}
