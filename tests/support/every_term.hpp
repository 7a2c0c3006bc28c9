#pragma once

// Decks that hold every built-in term between them, and states at which to try those.

#include "deck/read_problem.hpp"
#include "module/initial_data.hpp"
#include "support/decks.hpp"

namespace larmor::test {

inline Problem problem_of(const std::string& settings) {
  Entry deck{"test", "test", true};
  for (const std::string& setting : settings_of(settings + steps(1, 1))) apply_setting(deck, setting);
  return read_problem(deck);
}

/// Noise opens jumps between the cells, and keeps the state off the kinks of max and abs.
inline ArrayPtr noisy_state(const Problem& problem, const Equations& equations) {
  std::ostringstream ignored;
  ArrayPtr u = initial_state(problem, equations, {ignored, ignored, false});
  const ArrayPtr noise = zeros_like(*u);
  fill_random(*noise, 3);
  combine({{1.0, u.get()}, {0.01, noise.get()}}, *u);
  return u;
}

inline const Names kinds_of_side{"slip", "no-slip", "outflow", "absorbing",
                                 "prescribed; Boundary Conditions/all/a.u_x=0.2"};

inline std::string ten_moment_terms(const std::string& kind_of_side) {
  return stirred_plasma + plasma_walls + R"(Physics/a/Moments=10
      Physics/a/Closure Wavenumber=2 + a.p_xx; Initial Conditions/a.p_xy=0.1*wave; Physics/a/Sources/s/Energy=a.n
      Physics/a/Sources/s/Mass=0.1; Physics/a/Sources/s/Momentum_x=0.2*a.p;)" +
         "Boundary Conditions/all/a=" + kind_of_side + ";";
}

/// With sources, reactions, a solid and open sides.
inline std::string transport_terms(const Folder& folder, int dimension) {
  return stirred_plasma + "Physics/r/Rate Table=" + folder.write("rates", "0.1 1\n0.5 3\n2 4") + R"(
      Physics/em/Coupling=reduced; Physics/em/Conductivity=a.n; Physics/em/Current_y=b.p; Physics/em/External B_x=swirl
      Physics/a/Face Flux=HLLC; Physics/a/Viscosity=0.1*a.T^2.5; Physics/a/Heat Conductivity=0.2*b.n
      Physics/b/Sources/s/Mass=a.p; Physics/b/Sources/s/Momentum_x=em.B_z; Physics/b/Sources/s/Energy=-b.T^4
      Physics/b/Sources/s/Acceleration_y=em.E_x
      Physics/c/Type=Fluid; Physics/c/Mass=5.5; Physics/c/Viscosity=0.1
      Initial Conditions/c.n=1 + 0.1*swirl; Initial Conditions/c.p=1; Initial Conditions/c.u_x=0.1
      Physics/r/Type=Reaction; Physics/r/Reactants={a, c}; Physics/r/Products={a, a, b}; Physics/r/Energy Cost=0.3
      Physics/r/Table Argument=a.T; Physics/r/Interpolation=logarithmic
      Physics/body/Type=Solid; Physics/body/Level Set=wave + 0.013; Physics/body/Rate=2; Physics/body/Temperature=1
      Physics/body/Velocity_x=t
      Boundary Conditions/in/em=absorbing; Boundary Conditions/in/a=no-slip; Boundary Conditions/in/a.T=1
      Boundary Conditions/in/b=absorbing; Boundary Conditions/in/c=slip
      Boundary Conditions/out/em=prescribed; Boundary Conditions/out/em.B_z=t; Boundary Conditions/out/b=outflow
      Boundary Conditions/out/a=prescribed; Boundary Conditions/out/a.n=b.n; Boundary Conditions/out/a.p=1
      Boundary Conditions/out/c=prescribed; Boundary Conditions/out/c.u_x=0.1*a.n;)" +
         text("Boundary Conditions/in/Sides=", first(dimension, {"xmin", "ymin", "zmin"}),
              "; Boundary Conditions/out/Sides=", first(dimension, {"xmax", "ymax", "zmax"}), ";");
}

inline std::string terms_of_a_deck() {
  return stirred_plasma + plasma_walls + diffusing("c", "(1 + c.u^2)") + R"(
        Physics/c/heat/Source=dx(em.E_y)*dy(a.p) + dx(em.B_y)*dx(d.u)*em.J_x; Physics/v/Type=Mixed Poisson; Physics/v/Source=c.u*d.u
        Physics/d/Type=Scalar; Physics/d/Space=L2; Physics/d/flux/Flux_x=d.u*dx(v.phi)*a.n; Physics/d/flux/Flux_y=c.u*d.u^2
        Physics/d/Wave Speed=2 + d.u; Initial Conditions/c.u=1 + wave; Initial Conditions/d.u=swirl; Initial Conditions/v.phi=x
        Boundary Conditions/all/c=outflow; Boundary Conditions/all/v=insulated
        Boundary Conditions/all/d=prescribed; Boundary Conditions/all/d.u=c.u*d.u;)";
}

}  // namespace larmor::test
