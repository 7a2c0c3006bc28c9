# Light of wavelength 1.5 falls on a row of glass rods, and each focuses it just behind itself. The mesh is Gmsh's, of
# curved triangles; lens.geo names its regions and sides.
#
#   larmor run examples/lens.yaml && larmor plot results/lens --only em.E_z --only 'energy density'
#
# Try: --set Definitions/index/glass=2, into another folder, and give both folders to larmor plot.
Definitions:
  end: 15
  k: 2*pi/1.5
  index: {glass: 1.5, air: 1}
  phase: k*(t - x - 2.5)
  incident: 'phase > 0 ? sin(phase)*tanh(phase/4) : 0'
Mesh:
  File: lens.msh
  Periodic: [y]
Physics:
  Order: 4
  em: {Type: Maxwell, Permittivity: index^2}
Boundary Conditions:
  open: {Sides: [ends], em: absorbing, em.E_z: 'x < 0 ? incident : 0', em.B_y: 'x < 0 ? -incident : 0'}
Time:
  Final Time: end
  Time Step: 0.1
  Method: ARK4
Output:
  Interval: 1
  Checkpoint Interval: 5
  Quantities:
    energy density: (index^2*em.E_z^2 + em.B_x^2 + em.B_y^2)/2
  Samples:
    axis: {From: [-2.5, 0], To: [5.5, 0], Count: 401}
