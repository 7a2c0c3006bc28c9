// Small structs at the nodes or cells of a mesh, as hand-written kernels see them.
#pragma once

#include "larmor/detail/core/pack.hpp"
#include "larmor/detail/core/vec.hpp"
#include "larmor/detail/fem/layout.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {

template <int Count>
struct Values {
  double at[Count];

  KOKKOS_FORCEINLINE_FUNCTION double& operator[](int k) { return at[k]; }
  KOKKOS_FORCEINLINE_FUNCTION double operator[](int k) const { return at[k]; }
  KOKKOS_FORCEINLINE_FUNCTION void add(double factor, const Values& other) {
    for (int k = 0; k < Count; ++k) at[k] += factor * other.at[k];
  }
};

// For a number or a pack, without a branch. Unlike `larger` and `smaller` they may drop a NaN.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real least(const Real& a, const Real& b) {
  return a < b ? a : b;
}
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real most(const Real& a, const Real& b) {
  return a > b ? a : b;
}
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real absolute(const Real& a) {
  return most<Real>(a, -a);
}

template <class Vector>
KOKKOS_FORCEINLINE_FUNCTION Vec<Pack> make_vector_pack(const Vector& of_lane) {
  return {make_pack([&](int lane) { return of_lane(lane).x; }), make_pack([&](int lane) { return of_lane(lane).y; }),
          make_pack([&](int lane) { return of_lane(lane).z; })};
}

/// The owned entries, which can be written, and then the ghosts.
template <class Entry>
struct Entries {
  Entry* owned = nullptr;
  const Entry* ghosts = nullptr;
  int count = 0;

  KOKKOS_FORCEINLINE_FUNCTION const Entry& operator[](int i) const { return i < count ? owned[i] : ghosts[i - count]; }
};

/// An L2 field's owned unknowns, node by node.
template <class Entry>
Entry* nodes_of(const Layout& layout, const Field& field, Array& u) {
  return reinterpret_cast<Entry*>(write(u) + layout.indices(field).first_owned);
}

template <class Entry>
const Entry* nodes_of(const Layout& layout, const Field& field, const Array& u) {
  return reinterpret_cast<const Entry*>(read(u) + layout.indices(field).first_owned);
}

/// The same with the ghosts.
template <class Entry>
Entries<const Entry> nodes_of(const Layout& layout, const Field& field, const Ghosted& u) {
  const FieldIndices indices = layout.indices(field);
  return {reinterpret_cast<const Entry*>(u.owned + indices.first_owned),
          reinterpret_cast<const Entry*>(u.ghosts + (indices.first_ghost - u.owned_size)), indices.owned};
}

/// A struct of doubles at each node of L2 of some degree, with a halo of its own. Degree 0 gives one for each cell.
template <class Entry>
class Distributed {
 public:
  static constexpr int doubles = sizeof(Entry) / sizeof(double);  // NOLINT(bugprone-sizeof-expression): may be 1

  /// `variables` name the struct's members, for forms that are to fill it.
  Distributed(const DomainPtr& domain, int degree, const std::vector<Variable>& variables = {{"entry", doubles}})
      : layout_(make_layout(std::make_shared<Field>(
            Field{variables.front().name, std::make_shared<Space>(domain, Family::l2, degree), variables, true}))),
        array_(layout_->make_array()) {
    share();
  }

  const LayoutPtr& layout() const { return layout_; }
  Array& array() const { return *array_; }
  /// Its ghosts are those of the last exchange.
  const Entries<Entry>& entries() const { return entries_; }

  /// Exchanges the halo. Collective.
  const Entries<Entry>& share() {
    auto* owned = reinterpret_cast<Entry*>(write(*array_));  // Tells Tpetra that kernels have changed it.
    entries_ = {owned, reinterpret_cast<const Entry*>(layout_->with_ghosts(*array_, 0).ghosts),
                layout_->fields().front()->space->owned()};
    return entries_;
  }

 private:
  LayoutPtr layout_;
  ArrayPtr array_;
  Entries<Entry> entries_;
};

}  // namespace larmor
