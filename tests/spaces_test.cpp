#include <gtest/gtest.h>

#include "fem/transfer.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/box.hpp"

namespace larmor {
namespace {

DomainPtr make_domain(std::vector<int> cells, int order, bool periodic, bool simplex = false) {
  Box box{std::move(cells)};
  box.simplex = simplex;
  for (std::size_t d = 0; d < box.cells.size(); ++d) box.periodic.at(d) = periodic;
  return std::make_shared<Domain>(make_box_mesh(Communicator(), box), order);
}

LayoutPtr layout_of(const DomainPtr& domain, Family family) {
  const int degree = family == Family::l2 ? domain->order - 1 : domain->order;
  return make_layout(make_field("f", std::make_shared<Space>(domain, family, degree)));
}

/// For a random x, |second first x| over what the second would make of any other vector as long as first x.
double left_by_both(const Layout& a, Derivative first, const Layout& b, Derivative second, const Layout& c) {
  const ArrayPtr x = a.make_array();
  const ArrayPtr y = b.make_array();
  const ArrayPtr z = c.make_array();
  fill_random(*x, 1);
  multiply(*transfer_matrix(a, first, b), *x, *y);
  const auto gain = [&, matrix = transfer_matrix(b, second, c)] {
    multiply(*matrix, *y, *z);
    return norm(*z) / norm(*y);
  };
  const double left = gain();
  fill_random(*y, 2);
  return left / gain();
}

/// The gradient of x (x + y + z) is linear, so its mean is its value halfway in.
TEST(Spaces, TheInwardMeanOfAGradientIsExactForAQuadratic) {
  for (const bool simplex : {false, true}) {
    const DomainPtr domain = make_domain({1, 1, 1}, 2, false, simplex);
    const ElementPtr element = make_element(Family::l2, 2, domain->mesh.shape);
    Table values = Table::zeros(element->size(), 1);
    for (int k = 0; k < element->size(); ++k) {
      const auto [x, y, z] = element->nodes()[k].position;
      values(k, 0) = x * (x + y + z);
    }
    for (const Quadrature& face : domain->faces) {
      const Table means = element->dense(Derivative::inward_mean_gradient, face) * values;
      const Quadrature halfway = face.halfway_in(domain->mesh.shape);
      for (int q = 0; q < face.size(); ++q) {
        const auto [x, y, z] = halfway.points.at(q);
        for (int axis = 0; axis < 3; ++axis)
          EXPECT_NEAR(means(axis * face.size() + q, 0), axis == 0 ? 2 * x + y + z : x, 1e-12) << simplex;
      }
    }
  }
}

TEST(Spaces, CurlOfGradientAndDivergenceOfCurlVanish) {
  for (const std::vector<int>& cells : {std::vector{5}, {4, 1}, {3, 2}, {3, 2, 1}}) {
    for (int order = 1; order <= 4; ++order) {
      for (const auto& [periodic, simplex] : {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
        SCOPED_TRACE(text(cells.size(), "D, order ", order, ", periodic ", periodic, ", simplex ", simplex));
        const DomainPtr domain = make_domain(cells, order, periodic, simplex);
        const LayoutPtr nodes = layout_of(domain, Family::hgrad);
        const LayoutPtr edges = layout_of(domain, Family::hcurl);
        const LayoutPtr faces = layout_of(domain, Family::hdiv);
        const LayoutPtr volumes = layout_of(domain, Family::l2);
        EXPECT_LT(left_by_both(*nodes, Derivative::gradient, *edges, Derivative::curl, *faces), 1e-13);
        EXPECT_LT(left_by_both(*edges, Derivative::curl, *faces, Derivative::divergence, *volumes), 1e-13);
      }
    }
  }
}

TEST(Spaces, ShareTheirUnknownsBetweenCellsAndRanks) {
  for (int p = 1; p <= 4; ++p) {
    const auto size = [&](Family family, bool periodic) {
      return global_size(*layout_of(make_domain({3, 3, 3}, p, periodic), family)->map());
    };
    const int n = 3 * p;
    EXPECT_EQ(size(Family::hgrad, false), (n + 1) * (n + 1) * (n + 1));
    EXPECT_EQ(size(Family::hcurl, false), 3 * n * (n + 1) * (n + 1));
    EXPECT_EQ(size(Family::hdiv, false), 3 * n * n * (n + 1));
    EXPECT_EQ(size(Family::hcurl, true), 3 * n * n * n);
    EXPECT_EQ(size(Family::l2, true), n * n * n);
  }
}

TEST(Spaces, NodesOfSimplicesIntegratePolynomialsExactly) {
  for (const auto& [dimension, exact_to] : {std::pair{2, std::array{1, 2, 4, 5, 7}}, {3, std::array{1, 2, 3, 5, 6}}}) {
    for (int degree = 0; degree <= 4; ++degree) {
      const Quadrature quadrature = Quadrature::nodes({dimension, true}, degree);
      for (int number = 0; number < std::pow(8, dimension); ++number) {
        const auto [i, j, k] = unflatten(number, {8, 8, 8});
        if (i + j + k > exact_to[degree]) continue;
        double sum = 0;
        for (int q = 0; q < quadrature.size(); ++q) {
          const auto [x, y, z] = quadrature.points[q];
          sum += quadrature.weights[q] * std::pow(x, i) * std::pow(y, j) * std::pow(z, k);
        }
        const double exact =
            std::tgamma(i + 1) * std::tgamma(j + 1) * std::tgamma(k + 1) / std::tgamma(i + j + k + dimension + 1);
        EXPECT_NEAR(sum / exact, 1, 1e-13) << dimension << "D, degree " << degree;
      }
    }
  }
}

TEST(Box, GivesEachRankItsShareAndOneLayerMore) {
  const Mesh mesh = make_box_mesh(Communicator(), Box{{60, 2}});
  EXPECT_EQ(mesh.comm.sum(mesh.owned_cells), 120);
  EXPECT_EQ(mesh.owned_cells, 120 / mesh.comm.size());
  EXPECT_LE(mesh.cells() - mesh.owned_cells, 4);
}

}  // namespace
}  // namespace larmor
