#include "larmor/detail/fem/site.hpp"

#include <algorithm>

#include "fem/simplex_rules.hpp"

namespace larmor {
namespace {

std::array<Rule, 3> along_each_axis(int dimension, const Rule& rule) {
  std::array<Rule, 3> axes;
  std::fill_n(axes.begin(), dimension, rule);
  return axes;
}

void append(Site& site, const CellShape& shape, int entity, const SimplexRule& rule) {
  for (const auto& [shares, weight] : rule) {
    site.points.push_back(point_of(shape, entity, shares));
    site.weights.push_back(weight);
    site.entities.push_back(entity);
  }
}

}  // namespace

Site Site::drawn_towards(const Position& centre, double share) const {
  Site site = *this;
  for (int d = 0; d < 3; ++d) {
    const auto draw = [&](double& coordinate) { coordinate += share * (centre[d] - coordinate); };
    for (Position& point : site.points) draw(point[d]);
    if (site.axes) std::for_each(site.axes->at(d).points.begin(), site.axes->at(d).points.end(), draw);
  }
  return site;
}

Site Site::grid(const std::array<Rule, 3>& axes) {
  Site site{{}, {}, axes};
  const TensorIndex shape{axes[0].size(), axes[1].size(), axes[2].size()};
  for (int number = 0; number < shape[0] * shape[1] * shape[2]; ++number) {
    const auto [i, j, k] = unflatten(number, shape);
    site.points.push_back({axes[0].points[i], axes[1].points[j], axes[2].points[k]});
    site.weights.push_back(axes[0].weights[i] * axes[1].weights[j] * axes[2].weights[k]);
  }
  return site;
}

Site Site::nodes(const CellShape& shape, int degree) {
  if (!shape.simplex) return grid(along_each_axis(shape.dimension, gauss_rule(degree + 1)));
  Site site;
  append(site, shape, shape.entities() - 1, nodal_rule(shape.dimension, degree));
  return site;
}

Site Site::halfway_in(const CellShape& shape) const {
  if (shape.simplex) return drawn_towards(shape.centre(), 1);
  std::array<Rule, 3> moved = axes.value();
  moved.at(face / 2) = {{0.0}, {1.0}};
  Site site = grid(moved);
  site.face = face;
  return site;
}

Site Site::on_face(const CellShape& shape, int face, int degree) {
  Site site;
  if (shape.simplex) {
    append(site, shape, shape.face_entity(face),
           shape.dimension == 2 ? nodal_rule(1, degree) : triangle_rule(2 * degree));
  } else {
    auto axes = along_each_axis(shape.dimension, gauss_rule(degree + 1));
    axes.at(face / 2) = {{face % 2 == 0 ? -1.0 : 1.0}, {1.0}};
    site = grid(axes);
  }
  site.face = face;
  return site;
}

Site Site::interpolation(const CellShape& shape, int degree) {
  Site site;
  if (shape.simplex) {
    const std::array<SimplexRule, 4> rules{nodal_rule(0, 0), nodal_rule(1, degree + 1), triangle_rule(8),
                                           nodal_rule(3, 4)};
    for (int entity = 0; entity < shape.entities(); ++entity)
      append(site, shape, entity, rules.at(shape.dimension_of(entity)));
  } else {
    Rule rule = gauss_rule(degree + 2);
    rule.points.insert(rule.points.begin(), -1);
    rule.points.push_back(1);
    rule.weights.insert(rule.weights.begin(), 0);
    rule.weights.push_back(0);
    site = grid(along_each_axis(shape.dimension, rule));
  }
  site.interpolates = true;
  return site;
}

}  // namespace larmor
