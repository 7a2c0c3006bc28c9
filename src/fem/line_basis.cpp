#include "fem/line_basis.hpp"

#include <Intrepid2_HGRAD_LINE_Cn_FEM.hpp>
#include <Intrepid2_Polylib.hpp>
#include <algorithm>
#include <numeric>

namespace larmor {
namespace {

using Host = Kokkos::Device<Kokkos::DefaultHostExecutionSpace, Kokkos::HostSpace>;
using HostArray = Kokkos::DynRankView<double, Host>;

Intrepid2::Basis_HGRAD_LINE_Cn_FEM<Host> intrepid_basis(int degree, bool closed) {
  return {degree, closed ? Intrepid2::POINTTYPE_WARPBLEND : Intrepid2::POINTTYPE_GAUSS};
}

}  // namespace

Rule gauss_rule(int points) {
  Rule rule{std::vector<double>(points), std::vector<double>(points)};
  using Line = Kokkos::View<double*, Kokkos::HostSpace>;
  Intrepid2::Polylib::Serial::getCubature(Line(rule.points.data(), points), Line(rule.weights.data(), points), points,
                                          0.0, 0.0, Intrepid2::POLYTYPE_GAUSS);
  return rule;
}

LineBasis::LineBasis(int degree, bool closed)
    : closed_(closed), nodes_(degree + 1), weights_(degree + 1), intrepid_order_(degree + 1) {
  const HostArray coordinates("nodes", size(), 1);
  if (degree > 0) intrepid_basis(degree, closed).getDofCoords(coordinates);
  std::iota(intrepid_order_.begin(), intrepid_order_.end(), 0);
  std::sort(intrepid_order_.begin(), intrepid_order_.end(),
            [&](int a, int b) { return coordinates(a, 0) < coordinates(b, 0); });
  const Rule rule = gauss_rule(size());
  const Table at_rule = values(rule.points);
  for (int i = 0; i < size(); ++i) {
    nodes_[i] = coordinates(intrepid_order_[i], 0);
    for (int q = 0; q < rule.size(); ++q) weights_[i] += rule.weights[q] * at_rule(q, i);
  }
}

Table LineBasis::tabulate(const std::vector<double>& points, bool differentiate) const {
  const int count = static_cast<int>(points.size());
  Table table = Table::zeros(count, size());
  if (size() == 1) {
    std::fill(table.values.begin(), table.values.end(), differentiate ? 0 : 1);
    return table;
  }
  const HostArray where("points", count, 1);
  for (int q = 0; q < count; ++q) where(q, 0) = points[q];
  const HostArray result = differentiate ? HostArray("slopes", size(), count, 1) : HostArray("values", size(), count);
  intrepid_basis(size() - 1, closed_)
      .getValues(result, where, differentiate ? Intrepid2::OPERATOR_GRAD : Intrepid2::OPERATOR_VALUE);
  for (int q = 0; q < count; ++q) {
    for (int i = 0; i < size(); ++i) table(q, i) = result.access(intrepid_order_[i], q, 0);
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
