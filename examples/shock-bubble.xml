<!--
  A shock of Mach 1.22 hits a cylinder of light gas, runs ahead within it, and rolls it up into a pair of vortices.
  The lower side is a mirror. The gas ahead has a density and a speed of sound of 1, and the bubble a radius of 1.

  Along the axis, the shock that enters the bubble starts as that of the plane Riemann problem.

  Try: a bubble of density 3 focuses the shock instead. With the Rusanov flux the bubble's edge smears faster.
-->
<ParameterList name="Shock and bubble">
  <ParameterList name="Definitions">
    <Parameter name="end" type="double" value="8.0"/>
    <Parameter name="mach" type="double" value="1.22"/>
    <Parameter name="bubble" type="double" value="0.138"/>  <!-- its density, as of helium in air -->
    <Parameter name="squeeze" type="string" value="2.4*mach^2/(0.4*mach^2 + 2)"/>
    <Parameter name="wind" type="string" value="mach*(1 - 1/squeeze)"/>
    <Parameter name="pressure" type="string" value="(2.8*mach^2 - 0.4)/2.4/1.4"/>
    <Parameter name="behind" type="string" value="x &lt; -1.25"/>
    <Parameter name="inside" type="string" value="0.5 - 0.5*tanh(40*(sqrt(x^2 + y^2) - 1))"/>
  </ParameterList>
  <ParameterList name="Mesh">
    <Parameter name="Cells" type="Array(int)" value="{128, 28}"/>
    <Parameter name="Lower" type="Array(double)" value="{-2.0, 0.0}"/>
    <Parameter name="Upper" type="Array(double)" value="{6.0, 1.75}"/>
  </ParameterList>
  <ParameterList name="Physics">
    <ParameterList name="gas">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="double" value="1.0"/>
      <Parameter name="Gamma" type="double" value="1.4"/>
      <Parameter name="Face Flux" type="string" value="HLLC"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Initial Conditions">
    <Parameter name="gas.n" type="string" value="behind ? squeeze : 1 + (bubble - 1)*inside"/>
    <Parameter name="gas.u_x" type="string" value="behind ? wind : 0"/>
    <Parameter name="gas.p" type="string" value="behind ? pressure : 1/1.4"/>
  </ParameterList>
  <ParameterList name="Boundary Conditions">
    <ParameterList name="inlet">
      <Parameter name="Sides" type="Array(string)" value="{xmin}"/>
      <Parameter name="gas" type="string" value="prescribed"/>
      <Parameter name="gas.n" type="string" value="squeeze"/>
      <Parameter name="gas.u_x" type="string" value="wind"/>
      <Parameter name="gas.p" type="string" value="pressure"/>
    </ParameterList>
    <ParameterList name="outlet">
      <Parameter name="Sides" type="Array(string)" value="{xmax}"/>
      <Parameter name="gas" type="string" value="outflow"/>
    </ParameterList>
    <ParameterList name="walls">
      <Parameter name="Sides" type="Array(string)" value="{ymin, ymax}"/>
      <Parameter name="gas" type="string" value="slip"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Time">
    <Parameter name="Final Time" type="string" value="end"/>
    <Parameter name="Method" type="string" value="SSPRK33"/>
    <Parameter name="CFL" type="double" value="0.9"/>
  </ParameterList>
  <ParameterList name="Output">
    <Parameter name="Interval" type="double" value="2.0"/>
    <ParameterList name="Samples">
      <ParameterList name="plane">
        <Parameter name="From" type="Array(double)" value="{-2.0, 0.0}"/>
        <Parameter name="To" type="Array(double)" value="{6.0, 0.0}"/>
        <Parameter name="Count" type="int" value="321"/>
        <Parameter name="Across" type="Array(double)" value="{0.0, 1.75}"/>
        <Parameter name="Rows" type="int" value="71"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
