#pragma once

#include <numeric>

#include "fronts/entries.hpp"

namespace larmor {

/// A number for each unknown of a space whose cells share unknowns, to which owned cells add.
class SharedSums {
 public:
  /// Reads and adds by a cell's own numbering of its coefficients. It knows nothing of their signs.
  struct ByCell {
    const Dof* dofs;
    int per_cell, owned_count;
    double *owned, *ghosts;

    KOKKOS_INLINE_FUNCTION Dof dof(int cell, int number) const { return dofs[std::size_t(cell) * per_cell + number]; }
    KOKKOS_INLINE_FUNCTION double& operator()(int cell, int number) const {
      const int index = dof(cell, number).index();
      return index < owned_count ? owned[index] : ghosts[index - owned_count];
    }
    KOKKOS_INLINE_FUNCTION void add(int cell, int number, double value) const {
      add_shared((*this)(cell, number), value);
    }
  };

  explicit SharedSums(const LayoutPtr& layout)
      : space_(layout->fields().front()->space),
        owned_(layout->make_array()),
        ghost_map_(ghost_map(*layout)),
        ghosts_(make_array(ghost_map_)),
        halo_(layout->map(), ghost_map_) {}

  Array& array() const { return *owned_; }

  ByCell from_zero() const {
    fill(*owned_, 0);
    fill(*ghosts_, 0);
    return by_cell();
  }
  /// Adds what cells have given to unknowns of other ranks to those. Collective.
  Array& gathered() const {
    halo_.add_to_owners(*ghosts_, *owned_);
    return *owned_;
  }
  /// The array as every owned cell sees it. Collective.
  ByCell shared() const {
    halo_.fetch(*owned_, *ghosts_);
    return by_cell();
  }
  ByCell summed() const {
    gathered();
    return shared();
  }

 private:
  static MapPtr ghost_map(const Layout& layout) {
    std::vector<int> columns(layout.fields().front()->space->ghosts().size());
    std::iota(columns.begin(), columns.end(), layout.owned_size());
    return layout.map_of_ghosts(columns);
  }

  ByCell by_cell() const {
    return {space_->device_dofs(), space_->element().size(), space_->owned(), write(*owned_), write(*ghosts_)};
  }

  SpacePtr space_;
  ArrayPtr owned_;
  MapPtr ghost_map_;
  ArrayPtr ghosts_;
  Halo halo_;
};

}  // namespace larmor
