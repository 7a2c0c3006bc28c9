#pragma once

#include "larmor/detail/core/linear_algebra.hpp"
#include "larmor/detail/fem/space.hpp"

namespace larmor {

/// A named scalar (width 1) or vector (width 3).
struct Variable {
  std::string name;
  int width;
};

struct Node;
struct TraceVariable;

/// Unknowns that share a space. L2 holds any number of variables, as components on one element; other spaces hold one.
struct Field {
  std::string name;
  SpacePtr space;
  std::vector<Variable> variables;
  /// Its equations give the rate of each coefficient itself, so that its mass matrix is the identity. In L2 that is
  /// the weak form with the mass matrix inverted. In other spaces the rate must lie in the space, as curl E does.
  bool strong = false;
  /// It has no rate and no mass; constraints determine it.
  bool algebraic = false;
  /// In L2, what is interpolated to faces and for output in place of the last variable. Null for that variable itself.
  std::shared_ptr<const TraceVariable> trace_variable{};
  /// In L2, nodes of the DAG that read the variables in order. What they define is also known as the polynomials
  /// through its nodal values, whose gradients stand for its own.
  std::vector<std::shared_ptr<const Node>> interpolants{};

  int components() const;
  int per_cell() const { return components() * element().size(); }
  /// Whether several cells add to the equation of one unknown.
  bool is_summed() const { return !strong && !is_l2(); }
  bool is_l2() const { return space->family() == Family::l2; }
  /// Whether its constraints can be solved cell by cell. They must be linear in it.
  bool is_cellwise() const { return algebraic && is_l2(); }
  const Element& element() const { return space->element(); }
};

using FieldPtr = std::shared_ptr<const Field>;

/// A field of one variable that has the field's name.
FieldPtr make_field(const std::string& name, SpacePtr space, bool strong = false);

/// Where a field's unknowns stand in a layout: each coefficient of the space is followed by its components.
struct FieldIndices {
  int components;
  int owned;        ///< Coefficients of the space.
  int first_owned;  ///< Among the layout's unknowns.
  int first_ghost;  ///< Counting on from the layout's owned unknowns.

  KOKKOS_INLINE_FUNCTION int operator()(int coefficient, int component = 0) const {
    return component + (coefficient < owned ? first_owned + coefficient * components
                                            : first_ghost + (coefficient - owned) * components);
  }
};

/// The entries of a vector as kernels read them: the owned ones, then the ghosts.
struct Ghosted {
  const double* owned = nullptr;
  const double* ghosts = nullptr;
  int owned_size = 0;

  KOKKOS_INLINE_FUNCTION const double* at(int i) const {
    return i < owned_size ? owned + i : ghosts + (i - owned_size);
  }
};

/// Fields side by side in one Tpetra map.
class Layout {
 public:
  Layout(DomainPtr domain, std::vector<FieldPtr> fields);

  const DomainPtr& domain() const { return domain_; }
  const std::vector<FieldPtr>& fields() const { return fields_; }
  bool has(const Field& field) const;
  FieldIndices indices(const Field& field) const;

  int owned_size() const { return owned_size_; }
  const MapPtr& map() const { return map_; }
  /// The owned unknowns, then the ghosts: the columns of a matrix.
  std::vector<std::int64_t> global_columns() const;
  MapPtr column_map() const { return listed_map(domain_->mesh.comm, global_columns()); }
  int ghost_count() const { return static_cast<int>(ghost_globals_.size()); }
  /// Some of the ghosts, given as columns.
  MapPtr map_of_ghosts(const std::vector<int>& columns) const;
  ArrayPtr make_array() const { return larmor::make_array(map_); }
  const DeviceArray<int>& dirichlet_unknowns() const { return dirichlet_; }

  /// Exchanges the halo of `x` into one of two buffers, where it stays until that buffer is used again.
  /// `meanwhile` may read its owned entries.
  Ghosted with_ghosts(const Array& x, int buffer, const std::function<void(const Ghosted&)>& meanwhile = {}) const;

  /// What this rank's cells add to unknowns that they share with other ranks is kept apart, field after field, and then
  /// sent to the owners. This clears that buffer. Both are collective.
  double* start_sums_for_others() const;
  void finish_sums_for_others(Array& result) const;
  /// The place of the field's first ghost in that buffer.
  int first_sum_for_others(const Field& field) const;

  /// Copies the fields that this layout shares with `source`, leaving its others as they are.
  void copy_fields(const Layout& source, const Array& from, Array& to) const;

  /// A field's coefficients as each owned cell sees them, [cell][coefficient][component], on the host. Collective.
  std::vector<double> by_cell(const Field& field, const Array& x) const;
  void set_by_cell(const Field& field, const std::vector<double>& values, Array& x) const;

  /// Names the variable and the cell of the entry that is largest or not finite. Collective.
  std::string place_of_largest(const Array& x) const;

 private:
  DomainPtr domain_;
  std::vector<FieldPtr> fields_;
  std::vector<FieldIndices> indices_;
  int owned_size_ = 0;
  std::int64_t first_global_ = 0;
  std::vector<std::int64_t> ghost_globals_;
  MapPtr map_;
  std::unique_ptr<Halo> halo_;
  std::array<ArrayPtr, 2> ghosts_;
  mutable std::unique_ptr<Halo> halo_of_sums_;
  mutable ArrayPtr sums_for_others_;
  DeviceArray<int> dirichlet_;
};

using LayoutPtr = std::shared_ptr<const Layout>;

LayoutPtr make_layout(const FieldPtr& field);

}  // namespace larmor
