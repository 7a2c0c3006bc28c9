# The two-fluid shock tube of Shumlak and Loverich at hydrogen's mass ratio, mirrored so that it is periodic.
Definitions:
  c: 1
  dense: abs(x - 1) < 0.5
Mesh: {Cells: [256], Upper: [2], Periodic: [x]}
Physics:
  em: {Type: Maxwell, Permittivity: 1/c^2}
  electron: {Type: Fluid, Mass: 1/1836.2, Charge: -10}
  ion: {Type: Fluid, Mass: 1, Charge: 10}
Terms: {"*": auto}
Initial Conditions:
  em.B_x: 0.0075
  em.B_z: "dense ? 0.01 : -0.01"
  ion.n: "dense ? 1 : 0.125"
  ion.p: "dense ? 5e-5 : 5e-6"
  electron.n: ion.n
  electron.p: ion.p
Time: {Final Time: 10, CFL: 0.8}
Output:
  Fields: false
  Samples:
    line: {From: [1/4096], To: [2 - 1/4096], Count: 4096}
