// The flux of a neutral gas between sub-cells, for a pack of edges at once.
#pragma once

#include "fronts/reconstruction.hpp"
#include "physics/fluid/moments.hpp"

namespace larmor {

/// The gas on one side of the faces.
struct GasSide {
  Pack density;
  Vec<Pack> velocity;
  Pack pressure;
};

/// What passes a unit area.
struct GasFlux {
  Pack mass{};
  Vec<Pack> momentum{};
  Pack energy{};
};

/// Toro's HLLC flux with Einfeldt's speeds, with a share of HLL, which lacks the contact wave.
KOKKOS_FORCEINLINE_FUNCTION GasFlux riemann_flux(const GasSide& left, const GasSide& right, const Vec<Pack>& normal,
                                                 double gamma, const Pack& hll_share) {
  const Pack zero{};
  const Pack u_left = dot(left.velocity, normal), u_right = dot(right.velocity, normal);
  const Pack c2_left = gamma * left.pressure / left.density, c2_right = gamma * right.pressure / right.density;
  const Pack roe = 1.0 / (1.0 + square_root(right.density / left.density));
  const Pack u_mean = roe * u_left + (1.0 - roe) * u_right;
  const Pack c_mean =
      square_root(roe * c2_left + (1.0 - roe) * (c2_right + 0.5 * roe * (u_left - u_right) * (u_left - u_right)));
  const Pack slow = least(u_left - square_root(c2_left), u_mean - c_mean);
  const Pack fast = most(u_right + square_root(c2_right), u_mean + c_mean);

  // Either flux is a sum of both sides' states U and fluxes F; HLLC's has the contact's pressure and its work besides.
  const Pack swept_left = left.density * (slow - u_left), swept_right = right.density * (fast - u_right);
  const Pack contact =
      (right.pressure - left.pressure + swept_left * u_left - swept_right * u_right) / (swept_left - swept_right);
  const Pack backward = least(slow, zero), forward = most(fast, zero);
  const Pack wave = contact >= 0.0 ? backward : forward;
  const Pack hllc = (1.0 - hll_share) / (wave - contact);
  const Pack hllc_left = contact >= 0.0 ? hllc : zero;
  const Pack hllc_right = hllc - hllc_left;
  const Pack hll = hll_share / (forward - backward);
  const Pack push = hllc * wave * (left.pressure + swept_left * (contact - u_left));
  GasFlux flux{zero, push * normal, push * contact};
  const auto add = [&](const GasSide& gas, const Pack& u, const Pack& of_state, const Pack& of_flux) {
    const Pack mass = (of_state + of_flux * u) * gas.density;
    flux.mass += mass;
    flux.momentum = flux.momentum + mass * gas.velocity + of_flux * gas.pressure * normal;
    flux.energy += 0.5 * mass * dot(gas.velocity, gas.velocity) +
                   (of_state + gamma * of_flux * u) * (1 / (gamma - 1)) * gas.pressure;
  };
  add(left, u_left, hllc_left * contact * wave - hll * backward * forward, hll * forward - hllc_left * contact);
  add(right, u_right, hllc_right * contact * wave + hll * backward * forward, -hll * backward - hllc_right * contact);
  return flux;
}

/// One primitive variable along the edges, from one end.
struct Profile {
  Pack value;
  Pack ahead;            ///< The difference to the other end.
  Pack central, beyond;  ///< Those that the gradients here and there give.
  Pack room, reach;      ///< See limited_change.
};

/// The change from the node to the face. A limiter flattens the crests of short waves. So where the curvatures at both
/// ends are alike, which they are not at a jump, it gives way to the parabola of third order.
KOKKOS_FORCEINLINE_FUNCTION Pack change_to_face(const Profile& along, bool stays_positive) {
  // The ratios of the lesser curvature to the greater between which it does.
  constexpr double unlike = 0.5, alike = 0.75;
  const Pack zero{};
  const Pack limited = limited_change(Limiter::superbee, along.ahead, along.central, along.reach, along.room);
  const Pack here = along.ahead - along.central, there = along.beyond - along.ahead;
  const Pack likeness =
      here * there > 0.0 ? least(absolute(here), absolute(there)) / most(absolute(here), absolute(there)) : zero;
  const Pack share = least(most((likeness - unlike) * (1 / (alike - unlike)), zero), zero + 1.0);
  const Pack change = limited + share * (along.reach * (along.central + (1.0 / 3) * here) - limited);
  return stays_positive ? least(most(change, least(limited, -0.5 * along.value)), along.value) : change;
}

/// Writes the fluxes of a pack of edges; those on the boundary get one of no meaning. An edge has the first order if
/// either end is marked for that.
KOKKOS_FORCEINLINE_FUNCTION void find_gas_fluxes(const SubcellGraph& graph, const int (&numbers_of_edges)[lanes],
                                                 const Entries<Linear<Primitives::count>>& fits,
                                                 const Entries<double>& first_order, double gamma, Moments* fluxes) {
  const Edge* edges[lanes];
  const Linear<Primitives::count>* ends[2][lanes];
  Pack slopes{};
  for (int lane = 0; lane < lanes; ++lane) {
    const Edge& edge = *(edges[lane] = graph.edges + numbers_of_edges[lane]);
    const int first = edge.ends[0], second = edge.ends[edge.is_boundary() ? 0 : 1];
    ends[0][lane] = &fits[first];
    ends[1][lane] = &fits[second];
    graph.prefetch_next(numbers_of_edges[lane]);
    prefetch_whole(ends[1][lane] + graph.nodes_per_cell);
    prefetch(fluxes + (numbers_of_edges[lane] + graph.slots_per_cell / 2));
    numbers(&slopes)[lane] = first_order[first] + first_order[second] > 0 ? 0 : 1;
  }
  const Vec<Pack> span = make_vector_pack([&](int lane) { return edges[lane]->span; });
  const Vec<Pack> area = make_vector_pack([&](int lane) { return edges[lane]->area; });
  const Pack reach = make_pack([&](int lane) { return edges[lane]->reach; });
  Pack sides[2][Primitives::count];
  Pack shock{};
  for (int k = 0; k < Primitives::count; ++k) {
    Pack values[2], central[2];
    for (int end = 0; end < 2; ++end) {
      values[end] = make_pack([&](int lane) { return ends[end][lane]->values[k]; });
      const Vec<Pack> gradient = make_vector_pack([&](int lane) { return ends[end][lane]->gradients[k]; });
      central[end] = dot(gradient, span);
      if (k == Primitives::pressure_at) shock = most(shock, shock_beside(values[end], gradient, span));
    }
    for (int end = 0; end < 2; ++end) {
      const double sign = outward_sign(end);
      const Pack ahead = values[1 - end] - values[end];
      const Pack room = ahead > 0.0 ? make_pack([&](int lane) { return ends[end][lane]->fall[k]; })
                                    : make_pack([&](int lane) { return ends[end][lane]->rise[k]; });
      const Profile along{
          values[end], ahead, sign * central[end], sign * central[1 - end], room, end == 0 ? reach : 1.0 - reach};
      sides[end][k] = values[end] + slopes * change_to_face(along, k == 0 || k == Primitives::pressure_at);
    }
  }
  const auto side = [&](int end) {
    return GasSide{sides[end][0], {sides[end][1], sides[end][2], sides[end][3]}, sides[end][4]};
  };
  const Pack size = square_root(dot(area, area));
  const GasFlux flux =
      riemann_flux(side(0), side(1), (1.0 / size) * area, gamma, square_root(least(shock, Pack{} + 1.0)));
  const Pack whole[] = {size * flux.mass, size * flux.momentum.x, size * flux.momentum.y, size * flux.momentum.z,
                        size * flux.energy};
  for (int lane = 0; lane < lanes; ++lane) {
    const auto part = [&](int k) { return numbers(whole + k)[lane]; };
    fluxes[numbers_of_edges[lane]] = {part(0), {part(1), part(2), part(3)}, part(4)};
  }
}

}  // namespace larmor
