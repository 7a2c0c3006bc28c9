// The state outside, where that of a five-moment fluid does not say it all.
#pragma once

#include "../../fluid/nodes/open_sides.hpp"
#include "closures.hpp"

namespace larmor {

/// R a R, for the reflection R = I - 2 n n^T. A slip wall then bears no shear.
struct MirroredAnisotropy {
  In<Vector> normal;
  Anisotropy<In> inside;
  Anisotropy<Out> outside;

  explicit MirroredAnisotropy(const Keys& keys)
      : normal(keys.named(quantity::normal)), inside(keys), outside(keys, quantity::outside(keys.block())) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Tensor3<Real> reflection = plus_diagonal(Tensor3<Real>(-2.0 * outer(at[normal], at[normal])), Real(1.0));
    outside.define(at, times_transposed(reflection, times_transposed(reflection, inside.read(at))));
  }
};

/// The anisotropy of one state as that of another.
struct CopiedAnisotropy {
  Anisotropy<In> from;
  Anisotropy<Out> to;

  explicit CopiedAnisotropy(const Keys& keys) : from(keys, keys.name("From")), to(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    to.define(at, from.read(at));
  }
};

/// The velocity 2 w - u, for the part w of the wall's own that lies along it, at the same density and pressure.
struct NoSlipImage {
  In<Vector> normal, wall_velocity;
  Conserved<In> inside;
  Conserved<Out> outside;

  explicit NoSlipImage(const Keys& keys)
      : normal(keys.named(quantity::normal)),
        wall_velocity(keys.field("Velocity")),
        inside(keys, keys.block()),
        outside(keys, quantity::outside(keys.block())) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const auto w = at[wall_velocity] - dot(at[wall_velocity], at[normal]) * at[normal];
    const auto lag = at[inside.density] * w - at[inside.momentum];
    at[outside.density] = at[inside.density];
    at[outside.momentum] = at[inside.momentum] + 2.0 * lag;
    at[outside.energy] = at[inside.energy] + 2.0 * dot(w, lag);
  }
};

/// Along a normal, rho, u and P_nn obey Euler's equations with gamma = 3. This is that gas's state, for a ten-moment
/// one.
struct NormalGas {
  In<Vector> normal;
  Conserved<In> state;
  Anisotropy<In> anisotropy;
  Conserved<Out> gas;

  explicit NormalGas(const Keys& keys)
      : normal(keys.named(quantity::normal)),
        state(keys, keys.name("State")),
        anisotropy(keys, keys.name("State")),
        gas(keys, keys.block()) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Real kinetic = 0.5 * dot(at[state.momentum], at[state.momentum]) / at[state.density];
    at[gas.density] = at[state.density];
    at[gas.momentum] = at[state.momentum];
    at[gas.energy] =
        kinetic + (at[state.energy] - kinetic) / 3.0 * dot(at[normal], apply(anisotropy.shape(at), at[normal]));
  }
};

/// Measures of a tensor that a side is given.
struct TensorAtSide {
  In<Vector> normal;
  PressureComponents<In, Scalar> components;
  Out<Scalar> mean, along_normal, is_indefinite;

  explicit TensorAtSide(const Keys& keys)
      : normal(keys.named(quantity::normal)),
        components(keys),
        mean(keys.own("p")),
        along_normal(keys.own("p_nn")),
        is_indefinite(keys.own("is indefinite")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const auto tensor = components.read(at);
    at[mean] = trace(tensor) / 3.0;
    at[along_normal] = dot(at[normal], apply(tensor, at[normal]));
    at[is_indefinite] = least_pivot(tensor) > 0.0 ? 0.0 : 1.0;
  }
};

/// The state outside an open side, from that of the normal gas. Sound leaves P - P_nn b b^T, for b = P n / P_nn, in
/// proportion to the density, or to P_nn as far as the gas relaxes. That part comes from upwind: from a multiple of the
/// side's own tensor where gas enters that `feeds`, and otherwise from inside, as its mean over the cell's depth unless
/// the flow is supersonic.
///
/// Shear waves carry P_nn b +- sqrt(rho P_nn) u along the side, at u.n +- sqrt(P_nn / rho). The one that leaves is
/// taken from inside. Where the side `gives_velocity`, it is reflected whole: an inlet that held u.n but absorbed shear
/// would fail Kreiss's condition, with a mode along it that grows as its wavenumber. A whole state sends in its own.
struct OpenSideImage {
  double feeds, gives_velocity, gives_whole;  ///< 1 or 0.
  Vec<double> given_axes;
  double mass;
  In<Scalar> lasting, own_number;
  In<Vector> own_velocity;
  FarField far_field;  ///< It feeds too.
  FreeState side;      ///< Of the normal gas.
  FluidState beyond;   ///< Likewise.
  TenMomentState inside;
  Conserved<In> mean;
  Anisotropy<In> mean_anisotropy;
  PressureComponents<In, Scalar> own_tensor;
  In<Scalar> own_normal_pressure;
  Conserved<Out> outside;
  Anisotropy<Out> outside_anisotropy;

  explicit OpenSideImage(const Keys& keys)
      : feeds(keys.number("Feeds")),
        gives_velocity(keys.number("Gives Velocity")),
        gives_whole(keys.number("Gives Whole")),
        given_axes(given_axes_in(keys)),
        mass(keys.number("Mass")),
        lasting(keys.field("Lasting")),
        own_number(keys.field("Own n")),
        own_velocity(keys.field("Own u")),
        far_field(keys),
        side(keys),
        beyond(keys, keys.name("Beyond")),
        inside(keys, keys.name("Fluid")),
        mean(keys, quantity::inward_mean(keys.name("Fluid"))),
        mean_anisotropy(keys, quantity::inward_mean(keys.name("Fluid"))),
        own_tensor(keys, [&](const char* name) { return quantity::of(keys.name("Tensor"), name); }),
        own_normal_pressure(keys.named(quantity::of(keys.name("Tensor"), "p_nn"))),
        outside(keys, keys.name("Image")),
        outside_anisotropy(keys, keys.name("Image")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::pow, std::sqrt;
    const Vec<Real> n = at[side.normal];
    const Real density = at[beyond.density], normal_pressure = at[beyond.pressure];
    const Real of_mean = side.share_of_mean(at);
    const double whole = gives_whole * crosses(given_axes, n), far = far_field.is_beyond(n);
    const Real enters = GasAtSide<Real>{3, density, at[beyond.velocity], normal_pressure}.is_entering(n);
    const Real of_side = (feeds + far) * enters;
    const Real frozen = (whole + far) * at[lasting];
    const Real multiple =
        frozen * density / (mass * at[own_number]) + (1.0 - frozen) * normal_pressure / at[own_normal_pressure];
    const Vec<Real> mean_velocity = at[mean.momentum] / at[mean.density];
    const Real mean_spread = (2.0 * at[mean.energy] / at[mean.density] - dot(mean_velocity, mean_velocity)) / 3.0;
    const Tensor3<Real> within = Real((1.0 - of_mean) / at[inside.density]) * inside.read(at).pressure +
                                 Real(of_mean * mean_spread) * mean_anisotropy.shape(at);
    const Real of_within = at[lasting] * density + (1.0 - at[lasting]) * normal_pressure / dot(n, apply(within, n));
    const Tensor3<Real> upwind =
        Real((1.0 - of_side) * of_within) * within + Real(of_side * multiple) * own_tensor.read(at);
    const Real upwind_pressure = dot(n, apply(upwind, n));
    const Vec<Real> b = apply(upwind, n) / upwind_pressure;

    const TenMomentGas<Real> gas = inside.read(at);
    const Real impedance = sqrt(density * normal_pressure);
    const Real shear_mach = density * dot(at[beyond.velocity], n) / impedance;
    // The shear wave that comes in is the side's own as far as it `sends`. Both its b and its velocity must then be.
    const Real sends = whole * within_0_and_1<Real>(10.0 * (1.0 - shear_mach)) + far * enters;
    const Vec<Real> own_b = apply(own_tensor.read(at), n) / at[own_normal_pressure];
    const Vec<Real> other_b = far > 0 ? Vec<Real>(apply(within, n) / dot(n, apply(within, n))) : b;
    const Vec<Real> drift = side.with_mean(at, of_mean).velocity - at[beyond.velocity];
    const Vec<Real> other_velocity = at[beyond.velocity] + Real(far) * (drift - dot(drift, n) * n);
    const Vec<Real> slip = at[own_velocity] - other_velocity;
    const Vec<Real> outer_b = other_b + sends * (own_b - other_b);
    // Sound moves a gas along its b.
    const Vec<Real> outer_velocity = other_velocity + sends * (slip - dot(slip, n) * own_b);
    const Vec<Real> lag = gas.velocity - outer_velocity, traction = apply(gas.pressure, n);
    const Vec<Real> unmatched =
        normal_pressure * (traction / dot(traction, n) - outer_b) + impedance * (lag - dot(lag, n) * outer_b);
    const Real leaves = within_0_and_1<Real>(10.0 * (1.0 + shear_mach));
    const Real reflected = gives_velocity * within_0_and_1<Real>(10.0 * (1.0 - shear_mach));
    // Beyond a contact that leaves, the side's own gas has about the density of its adiabat.
    const Real own_density = mass * at[own_number] * pow(normal_pressure / at[own_normal_pressure], 1.0 / 3);
    const Real outer_impedance = impedance * sqrt(1.0 + whole * (1.0 - enters) * (own_density / density - 1.0));
    const Vec<Real> moved = Real(leaves / (impedance + outer_impedance)) * unmatched;
    const Vec<Real> tilted = outer_b + Real(outer_impedance * (1.0 + reflected) / normal_pressure) * moved;
    const Vec<Real> velocity = outer_velocity + Real(1.0 - reflected) * moved;

    const Tensor3<Real> pressure = upwind - upwind_pressure * outer(b, b) + normal_pressure * outer(tilted, tilted);
    at[outside.density] = density;
    at[outside.momentum] = density * velocity;
    at[outside.energy] = 0.5 * (trace(pressure) + density * dot(velocity, velocity));
    outside_anisotropy.define(at, anisotropy_of(pressure));
  }
};

}  // namespace larmor
