#pragma once

#include "assembly/operators/assembled_form.hpp"
#include "fem/transfer.hpp"
#include "solvers/preconditioners/smoothed_cycle.hpp"
#include "solvers/settings.hpp"

namespace larmor {

/// An approximate inverse of the matrix that point matrices give for some fields.
class Multigrid {
 public:
  virtual ~Multigrid() = default;

  virtual const LayoutPtr& layout() const = 0;
  virtual Matrix& matrix() const = 0;
  /// Takes the point matrices as they are now.
  virtual void update() = 0;
  virtual void apply(const Array& b, Array& x) const = 0;
  /// Whether it smooths on patches and does no more, as of the last update.
  virtual bool is_local() const { return false; }
};

/// Two coefficients at each quadrature point, as stored rows: the operator diffusion d^T d + reaction, where d is the
/// gradient or the curl.
struct IsotropicCoefficients {
  Workset cells;
  int diffusion_row, reaction_row;

  std::vector<PointMatrices> matrices_for(const FieldPtr& field) const;
};

/// The operator of some fields in HGrad on the vertices alone, where they lie side by side, with MueLu's multigrid.
class VertexMultigrid final : public Multigrid {
 public:
  VertexMultigrid(const KernelPtr& kernel, const std::vector<FieldPtr>& fields,
                  const std::vector<PointMatrices>& matrices, PassThrough muelu);

  const LayoutPtr& layout() const override { return layout_; }
  Matrix& matrix() const override { return *form_.matrix(); }
  void update() override;
  void apply(const Array& b, Array& x) const override;

 private:
  LayoutPtr layout_;
  bool is_diffusion_;  ///< Of one field, without transport, so that polynomials can smooth it.
  AssembledForm form_;
  ArrayPtr free_, masked_;  ///< With several fields: 0 for a Dirichlet unknown, else 1.
  PassThrough muelu_;
  ArrayPtr coordinates_;  ///< Of the vertices.
  PointMatrices cells_;
  LinearOperator cycle_;
};

/// Coupled fields in HGrad: smoothing of all together at their order, and a correction on the vertices.
class NodalMultigrid final : public Multigrid {
 public:
  NodalMultigrid(const KernelPtr& kernel, LayoutPtr layout, const std::vector<PointMatrices>& matrices,
                 PassThrough muelu);

  const LayoutPtr& layout() const override { return layout_; }
  Matrix& matrix() const override { return *form_.matrix(); }
  void update() override;
  void apply(const Array& b, Array& x) const override;

 private:
  LayoutPtr layout_;
  AssembledForm form_;
  std::optional<SmoothedCycle> cycle_;  ///< One field of order 1 needs none.
  VertexMultigrid vertices_;
  std::optional<Transfer> transfer_;
  ArrayPtr coarse_b_, coarse_x_;
};

/// The reaction, over the diffusion, that makes a periodic diffusion problem regular and changes little else.
double regularisation(const Mesh& mesh);

}  // namespace larmor
