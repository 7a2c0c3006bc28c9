<!--
  Half a period of a circularly polarised wave that runs along B, across the diagonal of the mesh. It is an exact
  solution of the two-fluid equations for any speed of light c and skin depth, so the column "error" of history.csv
  is the squared error of B relative to the amplitude.

  The plasma frequency is 1000 c. Raising c leaves the step as it is.

  Try: make every term explicit and see what 'larmor check' says; or every term implicit, with a Time Step of
  end/8. With q = 1000 the solution locks if em/Coupling is set to full.
-->
<ParameterList name="Oblique Alfven wave">
  <ParameterList name="Definitions">
    <Parameter name="end" type="string" value="0.5/sqrt(2)"/>
    <Parameter name="c" type="double" value="10000.0"/>
    <Parameter name="q" type="double" value="100.0"/>  <!-- one over the ion skin depth -->
    <Parameter name="m_e" type="double" value="0.01"/>
    <Parameter name="m_i" type="double" value="0.99"/>
    <Parameter name="k" type="string" value="2*pi*sqrt(2)"/>
    <Parameter name="guess" type="string" value="k/sqrt(1/c^2 + m_e/(1 + k*m_e/q) + m_i/(1 - k*m_i/q))"/>  <!-- the dispersion relation, iterated -->
    <Parameter name="omega" type="string" value="k/sqrt(1/c^2 + m_e/(1 + guess*m_e/q) + m_i/(1 - guess*m_i/q))"/>
    <Parameter name="amplitude" type="double" value="0.001"/>
    <Parameter name="b_1" type="string" value="amplitude*cos(2*pi*(x + y) - omega*t)"/>  <!-- along (-1, 1, 0) -->
    <Parameter name="b_2" type="string" value="amplitude*sin(2*pi*(x + y) - omega*t)"/>  <!-- along z -->
    <Parameter name="r" type="string" value="sqrt(0.5)"/>
    <Parameter name="electron_gain" type="string" value="-omega/k/(1 + omega*m_e/q)"/>
    <Parameter name="ion_gain" type="string" value="-omega/k/(1 - omega*m_i/q)"/>
  </ParameterList>
  <ParameterList name="Mesh">
    <Parameter name="Cells" type="Array(int)" value="{16, 16}"/>
    <Parameter name="Periodic" type="Array(string)" value="{x, y}"/>
  </ParameterList>
  <ParameterList name="Physics">
    <ParameterList name="em">
      <Parameter name="Type" type="string" value="Maxwell"/>
      <Parameter name="Permittivity" type="string" value="1/c^2"/>
    </ParameterList>
    <ParameterList name="electron">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="string" value="m_e"/>
      <Parameter name="Charge" type="string" value="-q"/>
    </ParameterList>
    <ParameterList name="ion">
      <Parameter name="Type" type="string" value="Fluid"/>
      <Parameter name="Mass" type="string" value="m_i"/>
      <Parameter name="Charge" type="string" value="q"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Initial Conditions">
    <Parameter name="em.B_x" type="string" value="r*(1 - b_1)"/>
    <Parameter name="em.B_y" type="string" value="r*(1 + b_1)"/>
    <Parameter name="em.B_z" type="string" value="b_2"/>
    <Parameter name="em.E_x" type="string" value="-r*omega/k*b_2"/>
    <Parameter name="em.E_y" type="string" value="r*omega/k*b_2"/>
    <Parameter name="em.E_z" type="string" value="-omega/k*b_1"/>
    <Parameter name="electron.n" type="double" value="1.0"/>
    <Parameter name="electron.p" type="double" value="0.125"/>
    <Parameter name="electron.u_x" type="string" value="-r*electron_gain*b_1"/>
    <Parameter name="electron.u_y" type="string" value="r*electron_gain*b_1"/>
    <Parameter name="electron.u_z" type="string" value="electron_gain*b_2"/>
    <Parameter name="ion.n" type="double" value="1.0"/>
    <Parameter name="ion.p" type="double" value="0.125"/>
    <Parameter name="ion.u_x" type="string" value="-r*ion_gain*b_1"/>
    <Parameter name="ion.u_y" type="string" value="r*ion_gain*b_1"/>
    <Parameter name="ion.u_z" type="string" value="ion_gain*b_2"/>
  </ParameterList>
  <ParameterList name="Time">
    <Parameter name="Final Time" type="string" value="end"/>
    <Parameter name="CFL" type="double" value="0.9"/>
  </ParameterList>
  <ParameterList name="Output">
    <ParameterList name="Integrals">
      <Parameter name="error" type="string" value="((em.B_x - r*(1 - b_1))^2 + (em.B_y - r*(1 + b_1))^2 + (em.B_z - b_2)^2)/amplitude^2"/>
    </ParameterList>
  </ParameterList>
</ParameterList>
