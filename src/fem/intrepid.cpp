#include "fem/intrepid.hpp"

#include <Intrepid2_CubatureDirectTriDefault.hpp>
#include <Intrepid2_HCURL_TET_In_FEM.hpp>
#include <Intrepid2_HCURL_TRI_In_FEM.hpp>
#include <Intrepid2_HDIV_TET_In_FEM.hpp>
#include <Intrepid2_HDIV_TRI_In_FEM.hpp>
#include <Intrepid2_HGRAD_TET_Cn_FEM.hpp>
#include <Intrepid2_HGRAD_TRI_Cn_FEM.hpp>

namespace larmor {
namespace {

using Host = Kokkos::Device<Kokkos::DefaultHostExecutionSpace, Kokkos::HostSpace>;
using HostArray = Kokkos::DynRankView<double, Host>;
using BasisPtr = std::unique_ptr<Intrepid2::Basis<Host, double, double>>;

template <class OnTriangle, class OnTetrahedron>
BasisPtr either(int dimension, int degree) {
  if (dimension == 2) return std::make_unique<OnTriangle>(degree);
  return std::make_unique<OnTetrahedron>(degree);
}

BasisPtr make_basis(Family family, int degree, int dimension) {
  using namespace Intrepid2;
  if (family == Family::hcurl)
    return either<Basis_HCURL_TRI_In_FEM<Host>, Basis_HCURL_TET_In_FEM<Host>>(dimension, degree);
  if (family == Family::hdiv)
    return either<Basis_HDIV_TRI_In_FEM<Host>, Basis_HDIV_TET_In_FEM<Host>>(dimension, degree);
  return either<Basis_HGRAD_TRI_Cn_FEM<Host>, Basis_HGRAD_TET_Cn_FEM<Host>>(dimension, degree);
}

}  // namespace

std::vector<std::array<double, 3>> intrepid_triangle_rule(int degree) {
  const Intrepid2::CubatureDirectTriDefault<Host> cubature(degree);
  const HostArray points("points", cubature.getNumPoints(), 2);
  const HostArray weights("weights", cubature.getNumPoints());
  cubature.getCubature(points, weights);
  std::vector<std::array<double, 3>> rule(cubature.getNumPoints());
  for (int q = 0; q < cubature.getNumPoints(); ++q) rule[q] = {points(q, 0), points(q, 1), weights(q)};
  return rule;
}

Table intrepid_basis(Family family, int degree, int dimension, Derivative derivative,
                     const std::vector<Position>& points) {
  const BasisPtr basis = make_basis(family, degree, dimension);
  const int count = static_cast<int>(points.size());
  const int size = basis->getCardinality();
  const bool is_scalar = derivative == Derivative::divergence || (derivative == Derivative::curl && dimension == 2) ||
                         (derivative == Derivative::value && family == Family::hgrad);
  const int width = is_scalar ? 1 : dimension;
  const HostArray where("points", count, dimension);
  for (int i = 0; i < count * dimension; ++i)
    where(i / dimension, i % dimension) = points[i / dimension][i % dimension];
  const HostArray values = is_scalar ? HostArray("values", size, count) : HostArray("values", size, count, width);
  basis->getValues(values, where,
                   derivative == Derivative::value      ? Intrepid2::OPERATOR_VALUE
                   : derivative == Derivative::gradient ? Intrepid2::OPERATOR_GRAD
                   : derivative == Derivative::curl     ? Intrepid2::OPERATOR_CURL
                                                        : Intrepid2::OPERATOR_DIV);
  Table table = Table::zeros(width * count, size);
  for (int row = 0; row < table.rows; ++row) {
    for (int function = 0; function < size; ++function)
      table(row, function) = values.access(function, row % count, row / count);
  }
  return table;
}

}  // namespace larmor
