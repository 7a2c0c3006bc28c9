#include "assembly/plan/contractions.hpp"

#include <algorithm>

namespace larmor {
namespace {

/// Components of different fields never interleave, so the first components tell.
bool write_the_same(const Contraction& a, const Contraction& b) {
  const auto end = [](const Contraction& c) { return c.to.first + c.outer * c.matrix.rows * c.inner; };
  return a.to.first < end(b) && b.to.first < end(a);
}

void append_lines(const Contraction& c, std::vector<step::Contract::Line>& lines) {
  for (int component = 0; component < c.components; ++component) {
    for (int o = 0; o < c.outer; ++o) {
      for (int i = 0; i < c.inner; ++i) {
        lines.push_back({c.from.first + component * c.from.stride + o * c.matrix.columns * c.inner + i,
                         c.to.first + component * c.to.stride + o * c.matrix.rows * c.inner + i, c.inner});
      }
    }
  }
}

/// Factors that shrink the data come first, and identities not at all. Among equals, the axes follow the first odd
/// one in a cycle, so that the components of a vector element meet the same matrix at the same time.
std::vector<int> order_of_axes(const std::array<Table, 3>& factors) {
  const int odd = factors[0] == factors[1] ? (factors[0] == factors[2] ? 0 : 2) : factors[0] == factors[2] ? 1 : 0;
  std::vector<int> axes;
  for (int d = odd; d < odd + 3; ++d) {
    if (!factors[d % 3].is_identity()) axes.push_back(d % 3);
  }
  const auto growth = [&](int d) { return factors[d].rows - factors[d].columns; };
  std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) { return growth(a) < growth(b); });
  return axes;
}

}  // namespace

void plan_together(PlanBuilder& builder, const std::vector<Contraction>& contractions) {
  using Group = std::vector<const Contraction*>;
  std::vector<Group> groups;
  for (const Contraction& next : contractions) {
    const auto is_in_the_way = [&](const Group& group) {
      return std::any_of(group.begin(), group.end(), [&](const Contraction* c) { return write_the_same(*c, next); });
    };
    const auto fits = [&](const Group& group) {
      return group[0]->matrix == next.matrix && group[0]->adds == next.adds;
    };
    const auto found =
        std::find_if(std::find_if(groups.rbegin(), groups.rend(), is_in_the_way).base(), groups.end(), fits);
    (found == groups.end() ? groups.emplace_back() : *found).push_back(&next);
  }
  for (const Group& group : groups) {
    std::vector<step::Contract::Line> lines;
    std::vector<Contraction> members;
    for (const Contraction* member : group) append_lines(members.emplace_back(*member), lines);
    const Table& matrix = group.front()->matrix;
    builder.add(step::Contract{builder.table(matrix.values), builder.table(lines), matrix.rows, matrix.columns,
                               static_cast<int>(lines.size()), group.front()->adds},
                members);
  }
}

void TensorProducts::add(const std::array<Table, 3>& factors, int components, ComponentRows from, ComponentRows to) {
  products_.push_back({factors, components, from, to, true});
}

/// The first product into each row can overwrite it, unless some rows get none or products overlap in part.
void TensorProducts::start_from_zero(PlanBuilder& builder, int first, int count) {
  std::vector<bool> written(count);
  std::vector<Product*> firsts;
  int covered = 0;
  for (Product& product : products_) {
    if (product.to.first < first || product.to.first >= first + count) continue;
    const int size = product.factors[0].rows * product.factors[1].rows * product.factors[2].rows;
    const auto begin = written.begin() + (product.to.first - first);
    if (std::count(begin, begin + size, true) == 0) {
      firsts.push_back(&product);
      covered += product.components * size;
    }
    std::fill_n(begin, size, true);
  }
  if (covered < count) return builder.add(step::Fill{first, count, 0.0});
  for (Product* product : firsts) product->adds = false;
}

void TensorProducts::plan(PlanBuilder& builder) const {
  const PlanBuilder::Scope scope(builder);
  std::array<std::vector<Contraction>, 3> rounds;
  for (const auto& [factors, components, source, to, adds] : products_) {
    TensorIndex shape{factors[0].columns, factors[1].columns, factors[2].columns};
    const std::vector<int> axes = order_of_axes(factors);
    if (axes.empty())
      rounds.back().push_back({Table{}, components, 1, shape[0] * shape[1] * shape[2], source, to, adds});
    ComponentRows from = source;
    auto round = rounds.end() - static_cast<int>(axes.size());
    for (const int d : axes) {
      const int inner = (d > 0 ? shape[0] : 1) * (d > 1 ? shape[1] : 1);
      const int outer = (d < 1 ? shape[1] : 1) * (d < 2 ? shape[2] : 1);
      shape[d] = factors[d].rows;
      const int size = outer * shape[d] * inner;
      const bool last = d == axes.back();
      const ComponentRows next = last ? to : ComponentRows{builder.passing(components * size), size};
      round++->push_back({factors[d], components, outer, inner, std::exchange(from, next), next, last && adds});
    }
  }
  for (const auto& round : rounds) plan_together(builder, round);
}

}  // namespace larmor
