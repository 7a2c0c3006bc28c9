#pragma once

#include "assembly/graph/dag.hpp"
#include "assembly/graph/model.hpp"
#include "larmor/detail/assembly/backend/program.hpp"

namespace larmor {

/// Some terms of a model, discretised: a function from one layout's vectors to another's.
/// A Dirichlet unknown has no terms, and a mass of 1.
class Form {
 public:
  struct Stage {
    Quadrature quadrature;
    std::shared_ptr<const Dag> dag;
  };

  /// What one kernel does: cells with their interior faces, or one face of the cells along a side.
  struct Sweep {
    Workset cells;
    std::vector<Stage> stages;
  };

  /// Terms are integrated by the domain's quadratures, unless another `quadrature` is given for cells, or the degree of
  /// another rule for sides.
  Form(std::string name, const Model& model, const std::vector<Term>& terms, LayoutPtr inputs, LayoutPtr outputs,
       const std::optional<Quadrature>& quadrature = std::nullopt, std::optional<int> degree_on_sides = std::nullopt);

  /// From now on, cell terms act in these cells only, which may be ghosts. All ranks must call it.
  void restrict_to(const std::vector<int>& cells);

  /// result += F(u)
  void add(const Instant& instant, const Array& u, Array& result) const;
  /// The same in some cells only, for a form that has no terms on the boundary.
  void add_in(const Workset& cells, const Instant& instant, const Array& u, Array& result) const;
  /// result += F'(u) v, without a matrix.
  void add_derivative(const Instant& instant, const Array& u, const Array& v, Array& result) const;
  /// The latter if the instant has a parameter, and else the former.
  void add_or_vary(const Instant& instant, const Array& u, const Array& v, Array& result) const {
    instant.parameter == Instant::no_parameter ? add(instant, u, result) : add_derivative(instant, u, v, result);
  }

  /// The entries of the Jacobian at a point that the wiring allows to be nonzero, on any rank.
  std::set<Coupling> couplings() const;

  const KernelPtr& kernel() const { return kernel_; }
  const LayoutPtr& inputs() const { return inputs_; }
  const LayoutPtr& outputs() const { return outputs_; }
  const std::vector<Sweep>& sweeps() const { return sweeps_; }

 private:
  struct Pass {
    Program program;
    Workset early, late;  ///< The cells that need no ghosts can be taken while those are under way.
  };
  using Programs = std::vector<Pass>;

  void add_sweep(std::vector<Stage> stages, int side);
  Programs plan(bool differentiated) const;
  /// `x` is the state, or if `differentiated` the direction.
  void run(bool differentiated, Arguments arguments, const Array& x, Array& result) const;

  std::string name_;
  KernelPtr kernel_;
  LayoutPtr inputs_, outputs_;
  bool has_mass_ = false;
  bool is_restricted_ = false;
  bool has_summed_outputs_ = false;  ///< On any rank.
  std::vector<Sweep> sweeps_;
  std::set<std::shared_ptr<const Dag>> dags_;  ///< Also those of sides that this rank does not touch.
  mutable Programs values_, derivatives_;      ///< Planned at first use; some forms are only linearised.
};

/// Adds quantities to the variables of a strong field in L2, each to the one in its place.
Form nodal_form(const Model& model, const LayoutPtr& inputs, const Names& quantities, const LayoutPtr& outputs);
/// Such outputs for one quantity with `width` components.
LayoutPtr nodal_layout(const DomainPtr& domain, int width = 1);
/// A scalar quantity that depends on the place alone, at the nodes.
ArrayPtr fixed_at_nodes(const Model& model, const LayoutPtr& inputs, const std::string& quantity);

/// The DAG of the terms at one kind of place; null if they do nothing there.
std::shared_ptr<const Dag> make_dag(const Model& model, const std::vector<Term>& terms, const Layout& inputs,
                                    const Layout& outputs, Place place, int side = Mesh::no_side);

}  // namespace larmor
