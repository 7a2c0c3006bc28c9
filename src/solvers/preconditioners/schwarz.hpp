#pragma once

#include "assembly/assembled_form.hpp"
#include "solvers/preconditioners/coarse_space.hpp"
#include "solvers/preconditioners/preconditioner.hpp"

namespace larmor {

/// A correction in a coarse space, and then restricted additive Schwarz on all fields, with sparse LU in each
/// subdomain.
class SchwarzPreconditioner final : public Preconditioner {
 public:
  SchwarzPreconditioner(const Model& model, const Form& stage);

  void setup(const LinearisationPoint& point) override;
  int apply(Array& b, Array& x) const override;
  double setup_cost() const override;

 private:
  /// The owned rows, and then those of the ghosts.
  HostRows with_ghost_rows(HostRows rows) const;
  /// The matrices of all subdomains, along the diagonal of one.
  HostRows blocks_of(const HostRows& rows) const;
  void factor_blocks(const HostRows& rows, const std::vector<double>& sizes);

  LayoutPtr layout_;
  Linearisation linearisation_;
  AssembledForm form_;
  Subdomains subdomains_;
  CoarseSpace coarse_;
  Halo halo_;
  std::vector<int> columns_;  ///< The unknown of each row of the blocks.
  std::vector<int> results_;  ///< For each owned unknown, its row in the block of its home.
  std::optional<HostLu> blocks_;
};

}  // namespace larmor
