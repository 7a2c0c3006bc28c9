#pragma once

#include "solvers/cell_masses.hpp"
#include "solvers/point_elimination.hpp"
#include "solvers/settings.hpp"

namespace larmor {

/// An approximate inverse of M - a G'(u), built from the derivatives of the terms alone.
///
/// With T for the terms that carry L2 fields from point to point and S for the others, M - a (T + S) is taken as
/// (M - a T) M^-1 (M - a S). The first factor gets an incomplete LU. In the last, the strong fields are eliminated
/// point by point, and what is left for each group of weak fields gets multigrid.
class BlockPreconditioner {
 public:
  BlockPreconditioner(const Model& model, const LayoutPtr& layout, const std::vector<Term>& terms,
                      const PassThrough& muelu);
  ~BlockPreconditioner();

  /// The instant's weight is -a. Its mass can be 0 only if no field is strong.
  void update(const Instant& instant, const Array& u);
  /// Uses `b` as work space.
  void apply(Array& b, Array& x) const;

  bool has_multigrid() const { return !condensed_.empty(); }
  /// Whether it is made of small dense inverses alone, as of the last update. Those are quickly found again.
  bool is_local() const;
  /// By weak field, once the strong ones are eliminated.
  const std::map<std::string, CellMasses>& cell_masses() const { return cell_masses_; }

 private:
  struct Reduced;
  struct Transport;
  struct Condensed;

  LayoutPtr layout_;
  PointElimination elimination_;
  LinearForm back_substitution_;
  std::unique_ptr<Reduced> reduced_;
  std::unique_ptr<Transport> transport_;
  std::vector<std::unique_ptr<Condensed>> condensed_;
  std::map<std::string, CellMasses> cell_masses_;
  double mass_ = 1;
};

}  // namespace larmor
