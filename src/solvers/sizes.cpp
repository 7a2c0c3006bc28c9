#include "solvers/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace larmor {

double largest_of(const Sizes& sizes) {
  double largest = 0;
  for (const auto& entry : sizes) largest = std::isnan(entry.second) ? entry.second : std::max(largest, entry.second);
  return largest;
}

Sizes at_least(Sizes sizes, const Sizes& least) {
  for (const auto& [name, value] : least) sizes[name] = std::max(sizes[name], value);
  return sizes;
}

Groups Groups::by_scale(const Model& model) {
  std::map<std::string, std::string> groups;
  for (const auto& [variable, block] : model.blocks)
    groups[variable] = contains(model.may_vanish, variable) ? block : "";
  return Groups(groups);
}

std::size_t Groups::count() const {
  std::set<std::string> names;
  for (const auto& entry : groups_) names.insert(entry.second);
  return names.size();
}

Sizes Groups::sum(const Sizes& values) const {
  Sizes sums;
  for (const auto& [variable, value] : values) sums[of(variable)] += value;
  return sums;
}

Sizes Groups::relative(const Sizes& squares, const Sizes& sizes) const {
  Sizes sums;
  for (const auto& [variable, square] : squares) sums[of(variable)] += square / sizes.at(variable);
  return sums;
}

Sizes Groups::stretched(Sizes sizes, const Sizes& factors) const {
  constexpr double least = 1e-250, most = 1e300;  // So that weights and their squares stay finite and above 0.
  for (auto& [variable, size] : sizes) {
    if (const auto factor = factors.find(of(variable)); factor != factors.end())
      size = std::clamp(size * factor->second, least, most);
  }
  return sizes;
}

Names Groups::unsized(const Sizes& sizes) const {
  constexpr double widest_ratio = 1e30;  // Of two sizes in a group.
  Names names;
  for (const auto& [group, size] : sum(sizes)) {
    if (size < widest_ratio * Model::least_size) names.push_back(group);
  }
  return names;
}

}  // namespace larmor
