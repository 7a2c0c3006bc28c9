<!--
  The GEM challenge: a Harris current sheet, perturbed, reconnects at the fast rate that the Hall term allows.
  Lengths are in ion skin depths, times in inverse ion cyclotron frequencies. Symmetry leaves a quarter of the box
  to solve. The perturbation makes an X point at the origin.

  The column "flux" of history.csv is the reconnected flux, as the integral of |B_y| along the sheet. The plane sample
  shows the quadrupole of B_z and the current sheet.

  The sheet grows thinner, until an island splits it in two. Try: on 24 x 12 cells that comes a little later.
-->
<ParameterList name="GEM reconnection">
  <ParameterList name="Definitions">
    <Parameter name="end" type="double" value="30.0"/>
    <Parameter name="width" type="double" value="12.8"/>
    <Parameter name="height" type="double" value="6.4"/>
    <Parameter name="sheet" type="string" value="1/cosh(2*y)^2"/>
    <Parameter name="electron_share" type="string" value="1/6"/>  <!-- of the pressure and the current -->
  </ParameterList>
  <ParameterList name="Mesh">
    <Parameter name="Cells" type="Array(int)" value="{32, 16}"/>
    <Parameter name="Upper" type="Array(string)" value="{width, height}"/>
  </ParameterList>
  <ParameterList name="Physics">
    <ParameterList name="em">
      <Parameter name="Type" type="string" value="Maxwell"/>
      <Parameter name="Permittivity" type="double" value="0.01"/>
    </ParameterList>
    <ParameterList name="electron">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="double" value="0.04"/>
      <Parameter name="Charge" type="double" value="-1.0"/>
    </ParameterList>
    <ParameterList name="ion">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="double" value="1.0"/>
      <Parameter name="Charge" type="double" value="1.0"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Initial Conditions">
    <Parameter name="em.B_x" type="string" value="tanh(2*y)"/>
    <Parameter name="em.A_z" type="string" value="0.1*cos(pi*x/width)*cos(pi*y/(2*height))"/>
    <Parameter name="ion.n" type="string" value="sheet + 0.2"/>
    <Parameter name="ion.p" type="string" value="0.5*(1 - electron_share)*ion.n"/>
    <Parameter name="ion.u_z" type="string" value="-2*(1 - electron_share)*sheet/ion.n"/>
    <Parameter name="electron.n" type="string" value="ion.n"/>
    <Parameter name="electron.p" type="string" value="0.5*electron_share*ion.n"/>
    <Parameter name="electron.u_z" type="string" value="2*electron_share*sheet/ion.n"/>
  </ParameterList>
  <ParameterList name="Boundary Conditions">
    <ParameterList name="mirrors">
      <Parameter name="Sides" type="Array(string)" value="{xmin, xmax, ymin}"/>
      <Parameter name="em" type="string" value="symmetry"/>
      <Parameter name="electron" type="string" value="slip"/>
      <Parameter name="ion" type="string" value="slip"/>
    </ParameterList>
    <ParameterList name="wall">
      <Parameter name="Sides" type="Array(string)" value="{ymax}"/>
      <Parameter name="em" type="string" value="conductor"/>
      <Parameter name="electron" type="string" value="slip"/>
      <Parameter name="ion" type="string" value="slip"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Time">
    <Parameter name="Final Time" type="string" value="end"/>
    <Parameter name="CFL" type="double" value="0.5"/>
  </ParameterList>
  <ParameterList name="Output">
    <Parameter name="Interval" type="double" value="10.0"/>
    <ParameterList name="Samples">
      <ParameterList name="plane">
        <Parameter name="From" type="Array(double)" value="{0.0, 0.0}"/>
        <Parameter name="To" type="Array(string)" value="{width, 0}"/>
        <Parameter name="Count" type="int" value="129"/>
        <Parameter name="Across" type="Array(string)" value="{0, height}"/>
        <Parameter name="Rows" type="int" value="65"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="Quantities">
      <Parameter name="J_z" type="string" value="em.J_z"/>
    </ParameterList>
    <ParameterList name="Boundary Fluxes">
      <ParameterList name="flux">
        <Parameter name="Sides" type="Array(string)" value="{ymin}"/>
        <Parameter name="Flux_y" type="string" value="-abs(em.B_y)"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
