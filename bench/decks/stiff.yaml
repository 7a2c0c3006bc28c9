# One backward Euler step of a rough hydrogen plasma with every term implicit, at Courant numbers of 1 for an Alfven
# wave, 18 for electron sound and 10,000 for light.
Definitions:
  cells: 8
  wave: 0.01*cos(2*pi*(x + y))
Mesh: {Cells: [cells, cells], Periodic: [x, y]}
Physics:
  Order: 1
  em: {Type: Maxwell, Permittivity: 1.0e-8}
  electron: {Type: Fluid, Mass: 1/1836, Charge: -100, Shock Capturing: false}
  ion: {Type: Fluid, Mass: 1, Charge: 100, Shock Capturing: false}
Terms: {"*": implicit}
Initial Conditions:
  em.B_x: 1
  em.B_z: wave
  ion.n: 1 + 0.001*sin(411*x^2 + 637*y^2 + 99*z^2)
  ion.p: 0.1
  ion.u_z: -wave
  electron.n: ion.n
  electron.p: 0.1
  electron.u_z: -wave
Time: {Final Time: 1/cells, Time Step: 1/cells, Method: IMEX Euler}
Output: {Fields: false}
