<!--
  Gas at Mach 3 meets a cylinder of radius 1 that the mesh does not fit: a Solid block stops the gas where its level
  set is negative, as a stiff implicit term. The lower side is a mirror.

  A bow shock forms. The pressure at the nose tends to Rayleigh's pitot value, 12.06 times that of the stream, and
  the shock stands about 0.7 ahead of it.

  Try: any other level set, such as max(abs(x), y) - 0.7 for a square.
-->
<ParameterList name="Flow past a cylinder">
  <ParameterList name="Definitions">
    <Parameter name="end" type="double" value="6.0"/>
    <Parameter name="mach" type="double" value="3.0"/>
    <Parameter name="distance" type="string" value="sqrt(x^2 + y^2) - 1"/>
  </ParameterList>
  <ParameterList name="Mesh">
    <Parameter name="Cells" type="Array(int)" value="{48, 64}"/>
    <Parameter name="Lower" type="Array(double)" value="{-2.0, 0.0}"/>
    <Parameter name="Upper" type="Array(double)" value="{1.0, 4.0}"/>
  </ParameterList>
  <ParameterList name="Physics">
    <ParameterList name="gas">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="double" value="1.0"/>
      <Parameter name="Gamma" type="double" value="1.4"/>
    </ParameterList>
    <ParameterList name="body">
      <Parameter name="Type" type="string" value="Solid"/>
      <Parameter name="Level Set" type="string" value="distance"/>
      <Parameter name="Rate" type="double" value="100000.0"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Initial Conditions">
    <Parameter name="gas.n" type="double" value="1.4"/>
    <Parameter name="gas.u_x" type="string" value="distance > 0 ? mach : 0"/>
    <Parameter name="gas.p" type="double" value="1.0"/>
  </ParameterList>
  <ParameterList name="Boundary Conditions">
    <ParameterList name="inlet">
      <Parameter name="Sides" type="Array(string)" value="{xmin}"/>
      <Parameter name="gas" type="string" value="prescribed"/>
      <Parameter name="gas.n" type="double" value="1.4"/>
      <Parameter name="gas.u_x" type="string" value="mach"/>
      <Parameter name="gas.p" type="double" value="1.0"/>
    </ParameterList>
    <ParameterList name="outlets">
      <Parameter name="Sides" type="Array(string)" value="{xmax, ymax}"/>
      <Parameter name="gas" type="string" value="outflow"/>
    </ParameterList>
    <ParameterList name="mirror">
      <Parameter name="Sides" type="Array(string)" value="{ymin}"/>
      <Parameter name="gas" type="string" value="slip"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Time">
    <Parameter name="Final Time" type="string" value="end"/>
    <Parameter name="CFL" type="double" value="0.8"/>
  </ParameterList>
  <ParameterList name="Output">
    <ParameterList name="Samples">
      <ParameterList name="plane">
        <Parameter name="From" type="Array(double)" value="{-2.0, 0.0}"/>
        <Parameter name="To" type="Array(double)" value="{1.0, 0.0}"/>
        <Parameter name="Count" type="int" value="151"/>
        <Parameter name="Across" type="Array(double)" value="{0.0, 4.0}"/>
        <Parameter name="Rows" type="int" value="201"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
