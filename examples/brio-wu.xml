<!--
  The Brio-Wu shock tube in a two-fluid plasma. With the ion skin depth far under a cell it gives the waves of ideal
  MHD: a fast rarefaction, a compound wave, a contact, a slow shock and another rarefaction. A cell is thousands of
  Debye lengths wide, yet "gauss" in history.csv stays at the solver's tolerance.

  Try: with q = 100 the skin depth is resolved, and the jumps break up into whistlers and ion cyclotron waves.
-->
<ParameterList name="Two-fluid Brio-Wu">
  <ParameterList name="Definitions">
    <Parameter name="end" type="double" value="0.1"/>
    <Parameter name="q" type="double" value="10000.0"/>  <!-- one over the ion skin depth -->
    <Parameter name="left" type="string" value="x &lt; 0.5"/>
  </ParameterList>
  <ParameterList name="Mesh">
    <Parameter name="Cells" type="Array(int)" value="{256}"/>
  </ParameterList>
  <ParameterList name="Physics">
    <ParameterList name="em">
      <Parameter name="Type" type="string" value="Maxwell"/>
      <Parameter name="Permittivity" type="double" value="0.0001"/>  <!-- light is 100 times as fast as an Alfven wave -->
    </ParameterList>
    <ParameterList name="electron">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="double" value="0.01"/>
      <Parameter name="Charge" type="string" value="-q"/>
    </ParameterList>
    <ParameterList name="ion">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="double" value="0.99"/>
      <Parameter name="Charge" type="string" value="q"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Initial Conditions">
    <Parameter name="em.B_x" type="double" value="0.75"/>
    <Parameter name="em.B_y" type="string" value="left ? 1 : -1"/>
    <Parameter name="ion.n" type="string" value="left ? 1 : 0.125"/>
    <Parameter name="ion.p" type="string" value="left ? 0.5 : 0.05"/>
    <Parameter name="electron.n" type="string" value="ion.n"/>
    <Parameter name="electron.p" type="string" value="ion.p"/>
  </ParameterList>
  <ParameterList name="Boundary Conditions">
    <ParameterList name="ends">
      <Parameter name="Sides" type="Array(string)" value="{xmin, xmax}"/>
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
    <ParameterList name="Samples">
      <ParameterList name="line">
        <Parameter name="From" type="Array(double)" value="{0.0005}"/>
        <Parameter name="To" type="Array(double)" value="{0.9995}"/>
        <Parameter name="Count" type="int" value="1000"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
