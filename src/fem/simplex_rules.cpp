#include "fem/simplex_rules.hpp"

#include <algorithm>
#include <numeric>

#include "fem/intrepid.hpp"
#include "larmor/detail/fem/line_basis.hpp"

namespace larmor {
namespace {

/// All arrangements of some barycentric coordinates: `counts[i]` of them are `values[i]`, and the rest share what is
/// left evenly. Each has this share of the volume.
struct Orbit {
  double weight;
  std::vector<int> counts;
  std::vector<double> values;
};

using Orbits = std::vector<Orbit>;

// Solutions of the moment equations. From degree 0 on they are exact to degrees 1, 2, 4, 5 and 7.
const std::array<Orbits, 5> on_triangles{{
    {{1, {}, {}}},
    {{1.0 / 3, {2}, {1.0 / 6}}},
    {{0.2233815896780115, {2}, {0.44594849091596489}}, {0.10995174365532184, {2}, {0.091576213509770729}}},
    {{0.20168428878356828, {}, {}},
     {0.041498036015054862, {2}, {0.055081721910403648}},
     {0.1123036005285445, {1, 1}, {0.07021079910765507, 0.63469873823251877}}},
    {{0.1277422644323668, {2}, {0.24170968427653391}},
     {0.076330349384348947, {2}, {0.47430895562526226}},
     {0.017724253129952208, {2}, {0.035583030387218252}},
     {0.055768233193332656, {1, 1}, {0.047276456083704323, 0.20110931176596739}}},
}};

// Likewise to degrees 1, 2, 3, 5 and 6. Where that leaves freedom, it brings the mass matrix close to the exact one.
const std::array<Orbits, 5> on_tetrahedra{{
    {{1, {}, {}}},
    {{0.25, {3}, {0.13819660112501053}}},
    {{0.048327843993756059, {3}, {0.074683099108028714}}, {0.13444810400416257, {2}, {0.093827019073792317}}},
    {{0.10167685596676299, {3}, {0.30976568266055798}},
     {0.0076571825691950247, {3}, {0.034853235038749909}},
     {0.04688865382134734, {2, 1}, {0.060546489140047448, 0.26367039046758456}}},
    {{0.09094717191844387, {}, {}},
     {0.001077933840192653, {3}, {0.005000000000378993}},
     {0.025607076794244933, {2}, {0.04674998322211551}},
     {0.04635461723292216, {2, 1}, {0.22634591797879727, 0.05109403992019946}},
     {0.01623693543002083, {2, 1}, {0.04155335131832511, 0.17507615535516682}}},
}};

}  // namespace

SimplexRule nodal_rule(int dimension, int degree) {
  if (dimension == 0) return {{{1}, 1}};
  SimplexRule rule;
  if (dimension == 1) {
    const auto [points, weights] = gauss_rule(degree + 1);
    for (int q = 0; q <= degree; ++q) rule.push_back({{(1 - points[q]) / 2, (1 + points[q]) / 2}, weights[q] / 2});
    return rule;
  }
  for (const auto& [weight, counts, values] : (dimension == 2 ? on_triangles : on_tetrahedra).at(degree)) {
    std::vector<double> shares;
    for (std::size_t i = 0; i < counts.size(); ++i) shares.insert(shares.end(), counts[i], values[i]);
    const double left = 1 - std::accumulate(shares.begin(), shares.end(), 0.0);
    shares.resize(dimension + 1, left / (dimension + 1 - static_cast<int>(shares.size())));
    std::sort(shares.begin(), shares.end());
    do {
      std::copy(shares.begin(), shares.end(),
                rule.emplace_back(Barycentric{}, weight / (dimension == 2 ? 2 : 6)).first.begin());
    } while (std::next_permutation(shares.begin(), shares.end()));
  }
  return rule;
}

SimplexRule triangle_rule(int degree) {
  SimplexRule rule;
  for (const auto& [x, y, weight] : intrepid_triangle_rule(degree)) rule.push_back({{1 - x - y, x, y}, weight});
  return rule;
}

Position point_of(const CellShape& shape, int entity, const Barycentric& shares) {
  const std::vector<int> corners = shape.corners_of(entity);
  Position point{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (corners[i] > 0) point.at(corners[i] - 1) = shares.at(i);
  }
  return point;
}

}  // namespace larmor
