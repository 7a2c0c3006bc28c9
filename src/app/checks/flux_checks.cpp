#include "app/checks/flux_checks.hpp"

#include <iomanip>

#include "larmor/detail/assembly/basic_nodes.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

using quantity::of;

bool is_gradient(const Channel& channel) { return channel.operand.derivative == Derivative::gradient; }

/// The least and the largest of some rows of stored points, on this rank.
Kokkos::MinMaxScalar<double> range_of_rows(const Workset& cells, int first_row, int rows) {
  const double* stored = cells.stored.data();
  const std::ptrdiff_t stored_rows = cells.stored_rows;
  Kokkos::MinMaxScalar<double> range{};
  Kokkos::parallel_reduce(
      "larmor::range of a derivative", Range(0, cells.count),
      KOKKOS_LAMBDA(int cell, Kokkos::MinMaxScalar<double>& found) {
        for (int row = first_row; row < first_row + rows; ++row) {
          const double value = stored[(cell / lanes * stored_rows + row) * lanes + cell % lanes];
          found.min_val = std::fmin(found.min_val, value);
          found.max_val = std::fmax(found.max_val, value);
        }
      },
      Kokkos::MinMax<double>(range));
  return range;
}

}  // namespace

FluxChecks::FluxChecks(const Problem& problem, const Equations& equations, const Scaling& scaling)
    : equations_(equations), scaling_(scaling) {
  const Mesh& mesh = equations.model.domain->mesh;
  const double width = std::pow(scaling.volume() / problem.mesh.cells, 1.0 / mesh.dimension());
  if (!problem.time.is_steady) negligible_diffusivity_ = width * width / problem.time.end;
  for (const ScalarBlock& scalar : problem.physics.scalars)
    scalar.is_discontinuous ? add_advection(scalar) : add_diffusion(scalar);
}

void FluxChecks::add_diffusion(const ScalarBlock& scalar) {
  Names names;
  std::vector<Term> fluxes;
  for (const ScalarTerm& term : scalar.terms) {
    if (!term.diffuses || term.is_off) continue;
    names.push_back(of(scalar.name, term.name));
    fluxes.push_back({names.back(), equations_.model.term(names.back()).transport_part().cell});
  }
  if (fluxes.empty()) return;
  const Form form("diffusion", equations_.model, fluxes, equations_.layout, equations_.layout);
  bool is_degenerate = false;
  for (const Coupling& entry : form.couplings()) {
    const FieldPtr& field = entry.from.operand.field;
    if (is_gradient(entry.from) && field->name != of(scalar.name, "u") && !field->algebraic) return;
    is_degenerate = is_degenerate || !is_gradient(entry.from);
  }
  diffusions_.push_back({names, Linearisation(form), is_degenerate});
}

void FluxChecks::add_advection(const ScalarBlock& scalar) {
  const Model& model = equations_.model;
  const std::string variable = of(scalar.name, "u");
  const auto sums_of = [&](const std::string& name) {
    return CellSums(model, equations_.layout, {name, {supply_node(name, name, quantity::cell_sum, 1)}});
  };
  for (const ScalarTerm& term : scalar.terms) {
    if (!term.flux || term.is_off || !scalar.captures_shocks) continue;
    const std::string name = of(scalar.name, term.name);
    const std::set<Coupling> couplings =
        Form(name, model, {{name, model.term(name).transport_part().cell}}, equations_.layout, equations_.layout)
            .couplings();
    const auto reads_other_scalar = [&](const Coupling& entry) {
      const Field& field = *entry.from.operand.field;
      return field.is_l2() && field.copies() == 1 && field.name != variable;
    };
    if (std::any_of(couplings.begin(), couplings.end(), reads_other_scalar)) continue;
    Advection& advection = advections_.emplace_back(Advection{name, variable, sums_of(name + ": wave speed"), {}});
    for (int axis = 0; axis < model.domain->mesh.dimension(); ++axis)
      advection.fluxes.push_back(sums_of(component_name(name + ": flux", axis)));
  }
}

void FluxChecks::check(const Moment& now) const {
  for (const Diffusion& diffusion : diffusions_) check(diffusion, now);
  for (const Advection& advection : advections_) {
    if (now.has_front) check(advection, now);
  }
}

/// The diffusivity along axis a is -dF_a / d(du/dx_a).
void FluxChecks::check(const Diffusion& diffusion, const Moment& now) const {
  const Mesh& mesh = equations_.model.domain->mesh;
  diffusion.linearisation.update({now.time}, *now.fields);
  std::vector<double> extremes{-HUGE_VAL, 0};  // Minus the least, and the largest.
  for (const PointMatrices& matrices : diffusion.linearisation.matrices()) {
    for (const PointMatrices::Stage& stage : matrices.stages) {
      for (const auto& [entry, row] : stage.rows) {
        if (entry.to < entry.from || entry.from < entry.to || !is_gradient(entry.to) ||
            entry.to.component >= mesh.dimension())
          continue;
        const auto range = range_of_rows(matrices.cells, row, stage.site.size());
        extremes = {std::max(extremes[0], range.max_val), std::max(extremes[1], -range.min_val)};
      }
    }
  }
  mesh.comm.max(extremes);
  // The level of a good conductor within a poor one is set by a sum in which the former's terms cancel.
  constexpr double most_contrast = 1e14;
  if (const double least = std::max(-extremes[0], negligible_diffusivity_);
      !diffusion.is_degenerate && least > 0 && extremes[1] > most_contrast * least) {
    throw Failure(Reason::coefficient_out_of_range,
                  text("the diffusion coefficient of ", joined(diffusion.terms), " varies by more than ", most_contrast,
                       ", which round-off hides"),
                  "Bound the ratio to 1e12, which conducts and insulates as well");
  }
  if (extremes[0] <= (diffusion.is_degenerate ? 0.25 : 1e-9) * extremes[1]) return;
  throw Failure(
      Reason::coefficient_out_of_range,
      text("the diffusion coefficient of ", joined(diffusion.terms), " is negative, down to ", std::setprecision(3),
           -extremes[0]),
      "Diffusion cannot run backwards. A flux is minus the coefficient times the gradient; bound that by max(..., 0)");
}

void FluxChecks::check(const Advection& advection, const Moment& now) const {
  constexpr double leeway = 1.2;
  constexpr double least_share = 0.02;  // Of the fastest, for a cell to count.
  const Mesh& mesh = equations_.model.domain->mesh;
  const ArrayPtr unit = zeros_like(*now.fields);
  fill(*unit, 1);
  scaling_.clear([&](const std::string& name) { return name != advection.variable; }, *unit);
  const std::vector<double> speeds = to_host(advection.speed.measure(now.time, *now.fields));
  std::vector<double> slopes(speeds.size());
  for (const CellSums& flux : advection.fluxes) {
    const std::vector<double> along = to_host(flux.measure_derivative({now.time}, *now.fields, *unit));
    for (std::size_t cell = 0; cell < along.size(); ++cell)
      slopes[cell] = std::fmax(slopes[cell], std::abs(along[cell]));
  }
  const double fastest = mesh.comm.max(slopes.empty() ? 0 : *std::max_element(slopes.begin(), slopes.end()));
  std::string flaw;
  for (std::size_t cell = 0; cell < speeds.size() && flaw.empty(); ++cell) {
    if (slopes[cell] - leeway * std::abs(speeds[cell]) <= least_share * fastest) continue;
    flaw = text("the Wave Speed of ", advection.term, " is ", std::setprecision(2),
                std::abs(speeds[cell]) / slopes[cell], " times the flux's own speed in the cell at ",
                cell_place(mesh, static_cast<int>(cell)), ", and there is a front");
  }
  if (flaw = mesh.comm.first_of(flaw); !flaw.empty())
    throw Failure(Reason::unstable, flaw, "Give a Wave Speed of at least |dFlux/du|");
}

}  // namespace larmor
