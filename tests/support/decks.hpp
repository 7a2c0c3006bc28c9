#pragma once

// Pieces of decks that several tests share.

#include <iomanip>

#include "support/run.hpp"

namespace larmor::test {

/// "{a, b}" of the first `dimension` items.
inline std::string first(int dimension, Names items) {
  items.resize(dimension);
  return "{" + joined(items) + "}";
}

/// The unit box, with a sample line that is parallel to no axis.
inline std::string box(int dimension, int cells) {
  return text("Mesh/Cells=", first(dimension, Names(3, text(cells))),
              "; Output/Samples/line/From=", first(dimension, {"0.0131", "0.1713", "0.8871"}),
              "; Output/Samples/line/To=", first(dimension, {"0.9877", "0.9319", "0.0523"}),
              "; Output/Samples/line/Count=211;");
}

inline std::string periodic_box(int dimension, int cells) {
  return box(dimension, cells) + "Mesh/Periodic=" + first(dimension, {"x", "y", "z"}) + ";";
}

inline std::string all_sides(int dimension) {
  return "Boundary Conditions/all/Sides=" + first(dimension, {"xmin, xmax", "ymin, ymax", "zmin, zmax"}) + ";";
}

/// Bends the cells of the unit box and leaves its sides where they are.
inline std::string bent(int dimension) {
  std::string deck = "Definitions/bump=0.04";
  for (int d = 0; d < dimension; ++d) deck += text("*sin(2*pi*", axis_names.at(d), ")");
  for (int d = 0; d < dimension; ++d) deck += text("; Mesh/Map_", axis_names.at(d), "=", axis_names.at(d), " + bump");
  return deck + ";";
}

inline std::string steps(int count, double end) {
  return text(std::setprecision(17), "Time/Final Time=", end, "; Time/Time Step=", end / count, ";");
}

inline std::string order(int degree) { return text("Physics/Order=", degree, ";"); }

inline std::string diffusing(const std::string& name, const std::string& coefficient) {
  std::string deck = text("Physics/", name, "/Type=Scalar;");
  for (const char* axis : axis_names)
    deck += text("Physics/", name, "/diffusion/Flux_", axis, "=-", coefficient, "*d", axis, "(", name, ".u);");
  return deck;
}

/// A scalar c, with its integral and its extremes in the history.
inline const std::string scalar =
    "Physics/c/Type=Scalar; Output/Integrals/total=c.u; Output/Maxima/top=c.u; Output/Minima/low=c.u;";

inline std::string ends(const std::string& kinds) {
  std::string deck = all_sides(1);
  for (const std::string& setting : settings_of(kinds)) deck += "Boundary Conditions/all/" + setting + ";";
  return deck;
}

/// du/dt = -u from u = 1.
inline const std::string decaying_scalar =
    scalar + periodic_box(1, 4) + "Physics/c/d/Source=-c.u; Initial Conditions/c.u=1;";

inline const std::string simplices = "Mesh/Cell Type=simplex;";
inline const std::string gas = "Physics/gas/Type=Fluid; Physics/gas/Mass=1; Physics/gas/Gamma=1.4;";
inline const std::string vacuum = "Physics/em/Type=Maxwell;";
inline const std::string tight = "Solver/Nonlinear Tolerance=1e-12;";

inline const std::string rough = "sin(411*x*x + 637*y*y + 853*z*z + 529*x*y)";

inline std::string preconditioned_by(const std::string& name) { return "Solver/Preconditioner=" + name + ";"; }
inline const std::string by_multigrid = preconditioned_by("condensed multigrid");

/// With multigrid, unless the deck names another preconditioner.
inline double iterations_per_solve(const std::string& deck) {
  const Outcome result = run(by_multigrid + deck + "; Solver/Linear Tolerance=1e-6");
  return result.count("linear_iterations") / result.count("linear_solves");
}

/// Every wavelength at once, at c dt / h = 100.
inline std::string rough_light(int cells) {
  return vacuum + steps(1, 100.0 / cells) + "Initial Conditions/em.E_x=" + rough +
         "; Initial Conditions/em.E_y=em.E_x^3; Initial Conditions/em.E_z=em.E_x^5;";
}

/// Two colliding species whose rates are all near 1, far from any equilibrium. They are polynomials on any mesh.
inline const std::string stirred_plasma = R"(
  Definitions/wave=sin(2*pi*(x + y - z))
  Definitions/swirl=cos(2*pi*(x - y + z))
  Physics/em/Type=Maxwell; Physics/em/Permittivity=2 + 0.3*wave; Physics/em/Permeability=1.5 + 0.2*swirl
  Physics/a/Type=Fluid; Physics/a/Mass=1.5; Physics/a/Charge=-1.2; Physics/a/Shock Capturing=false
  Physics/b/Type=Fluid; Physics/b/Mass=4; Physics/b/Charge=1.2; Physics/b/Gamma=1.4; Physics/b/Shock Capturing=false
  Physics/ab/Type=Collisions; Physics/ab/Species={a, b}; Physics/ab/Frequency=b.n*(1 + t)/sqrt(a.p)
  Initial Conditions/a.n=1 + 0.1*wave; Initial Conditions/a.p=0.5 + 0.05*swirl
  Initial Conditions/a.u_x=0.2 + 0.1*swirl; Initial Conditions/a.u_y=0.1 + 0.1*wave; Initial Conditions/a.u_z=0.3
  Initial Conditions/b.n=1 + 0.1*wave; Initial Conditions/b.p=0.7 + 0.1*wave
  Initial Conditions/b.u_x=-0.1; Initial Conditions/b.u_y=0.2*swirl; Initial Conditions/b.u_z=0.1 + 0.1*wave
  Initial Conditions/em.E_x=0.1*swirl; Initial Conditions/em.E_y=0.2*wave; Initial Conditions/em.E_z=0.1*swirl
  Initial Conditions/em.B_x=0.3; Initial Conditions/em.B_z=0.9; Initial Conditions/em.A_z=0.02*wave
)";

inline const std::string plasma_walls =
    "Boundary Conditions/all/em=conductor; Boundary Conditions/all/a=slip; Boundary Conditions/all/b=slip;";

/// An Alfven wave of period 1 along x, with light, plasma, cyclotron and collision times far under any step.
/// Definitions give the units of length, time, mass, charge and number.
inline const std::string stiff_plasma = R"(
  Definitions/L=1; Definitions/T=1; Definitions/M=1; Definitions/Q=1; Definitions/N=1
  Definitions/V=L/T; Definitions/B=M/(Q*T); Definitions/k=2*pi/L; Definitions/q=1000
  Physics/em/Type=Maxwell; Physics/em/Permeability=B^2/(N*M*V^2); Physics/em/Permittivity=1e-8*N*M/B^2
  Physics/electron/Type=Fluid; Physics/electron/Mass=0.01*M; Physics/electron/Charge=-q*Q
  Physics/ion/Type=Fluid; Physics/ion/Mass=0.99*M; Physics/ion/Charge=q*Q
  Physics/coulomb/Type=Collisions; Physics/coulomb/Species={electron, ion}; Physics/coulomb/Frequency=1000/T
  Initial Conditions/electron.n=N; Initial Conditions/electron.p=0.1*N*M*V^2
  Initial Conditions/ion.n=N; Initial Conditions/ion.p=0.1*N*M*V^2
  Initial Conditions/em.B_x=B; Initial Conditions/em.B_y=1e-4*B*sin(k*x); Initial Conditions/em.E_z=-V*em.B_y
  Initial Conditions/ion.u_y=-1e-4*V*sin(k*x); Initial Conditions/electron.u_y=ion.u_y
  Initial Conditions/electron.u_z=-2e-4*pi*V/q*cos(k*x)
)";

}  // namespace larmor::test
