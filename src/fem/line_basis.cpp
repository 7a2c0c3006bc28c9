#include "larmor/detail/fem/line_basis.hpp"

#include <Intrepid2_Polylib.hpp>

namespace larmor {
namespace {

Rule rule_of(int points, Intrepid2::EPolyType type) {
  Rule rule{std::vector<double>(points), std::vector<double>(points)};
  using Line = Kokkos::View<double*, Kokkos::HostSpace>;
  Intrepid2::Polylib::Serial::getCubature(Line(rule.points.data(), points), Line(rule.weights.data(), points), points,
                                          0.0, 0.0, type);
  return rule;
}

}  // namespace

Rule gauss_rule(int points) { return rule_of(points, Intrepid2::POLYTYPE_GAUSS); }

LineBasis::LineBasis(int degree, bool closed)
    : closed_(closed),
      nodes_(closed ? rule_of(degree + 1, Intrepid2::POLYTYPE_GAUSS_LOBATTO) : gauss_rule(degree + 1)) {}

Table LineBasis::tabulate(const std::vector<double>& points, bool differentiate) const {
  Table table = Table::zeros(static_cast<int>(points.size()), size());
  for (int q = 0; q < table.rows; ++q) {
    for (int i = 0; i < size(); ++i) {
      // The product over j != i of (x - x_j) / (x_i - x_j), and its derivative.
      double value = 1;
      double slope = 0;
      for (int j = 0; j < size(); ++j) {
        if (j == i) continue;
        const double gap = nodes_.points[i] - nodes_.points[j];
        slope = (slope * (points[q] - nodes_.points[j]) + value) / gap;
        value *= (points[q] - nodes_.points[j]) / gap;
      }
      table(q, i) = differentiate ? slope : value;
    }
  }
  return table.without_round_off();
}

Table LineBasis::values(const std::vector<double>& points) const { return tabulate(points, false); }
Table LineBasis::derivatives(const std::vector<double>& points) const { return tabulate(points, true); }

Table LineBasis::projection(const Rule& rule) const {
  const bool keeps_ends = closed_ && rule.points.front() == -1;
  const int moments = keeps_ends ? size() - 2 : size();
  const Table basis = values(rule.points);
  const Table tests = keeps_ends && moments > 0 ? open(moments - 1).values(rule.points) : basis;

  Table functionals = Table::zeros(size(), rule.size());
  for (int q = 0; q < rule.size(); ++q) {
    for (int i = 0; i < moments; ++i) functionals(i, q) = rule.weights[q] * tests(q, i);
  }
  if (keeps_ends) functionals(moments, 0) = functionals(moments + 1, rule.size() - 1) = 1;
  return ((functionals * basis).inverse() * functionals).without_round_off();
}

}  // namespace larmor
