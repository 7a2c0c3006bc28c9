#pragma once

#include "app/problem.hpp"
#include "io/section.hpp"

namespace larmor {

/// What an expression may depend on. Each takes in those before it. The place is the coordinates, the region and the
/// parameters.
enum class Dependence { coordinates, place, time, state };

/// The names that a deck's expressions can use.
class Vocabulary {
 public:
  const Constants& constants() const { return constants_; }
  const std::vector<Given<Expression>>& definitions() const { return definitions_; }

  void add_fields(const Names& names);
  void set_regions(const Parts& regions) { regions_ = regions; }
  /// Allows dx, dy and dz of these.
  void add_slopes(const Names& names) { sloped_.insert(sloped_.end(), names.begin(), names.end()); }
  /// Returns the `parameters` with their values. They must be numbers, and are not folded into expressions.
  std::vector<Given<double>> read_definitions(const Section& section, const Names& parameters);

  /// Refuses a name that is unknown, or that depends on more than is allowed and is not among `also`.
  /// The key may be a list, with an expression for each region.
  Expression read(const Section& section, const std::string& key, Dependence allowed, const Names& also = {}) const;

  std::optional<Expression> read_if_given(const Section& section, const std::string& key, Dependence allowed) const;
  /// From the keys that end in _x, _y and _z, if there is any; the others are 0.
  std::optional<VectorExpression> read_vector(const Section& section, const std::string& key, Dependence allowed) const;
  /// Expressions of the coordinates alone, as a function for the host.
  std::function<Position(const Position&)> as_function(const VectorExpression& expressions) const;

 private:
  Expression read_by_region(const Section& list, Dependence allowed, const Names& also) const;

  Constants constants_;
  Parts regions_;
  Names sloped_;
  std::vector<Given<Expression>> definitions_;
  std::map<std::string, Dependence> variables_{{"x", Dependence::coordinates},
                                               {"y", Dependence::coordinates},
                                               {"z", Dependence::coordinates},
                                               {"t", Dependence::time}};
};

}  // namespace larmor
