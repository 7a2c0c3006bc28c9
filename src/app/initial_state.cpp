#include "app/initial_state.hpp"

#include <iomanip>

#include "assembly/basic_nodes.hpp"
#include "assembly/boundary_values.hpp"
#include "assembly/monitor.hpp"
#include "core/error.hpp"
#include "fem/transfer.hpp"
#include "physics/plasma/gauss_law.hpp"

namespace larmor {
namespace {

using quantity::initial;
using quantity::of;

void check_values(const Model& model, const LayoutPtr& layout, const Array& u, const std::vector<Given<Bound>>& checks,
                  const Site& site, double time = 0) {
  if (checks.empty()) return;
  std::vector<Monitor::Request> requests;
  requests.reserve(checks.size());
  for (const auto& check : checks) requests.emplace_back(check.name, Summary::smallest);
  Monitor monitor(model, layout, requests, site);
  monitor.measure(time, u);
  for (const auto& [name, bound, where] : checks) {
    const double least = monitor(name, Summary::smallest);
    const std::string flaw = std::isnan(least)                           ? "it is not finite"
                             : bound == Bound::positive && least <= 0    ? text("it must be positive, but is ", least)
                             : bound == Bound::not_negative && least < 0 ? text("it cannot be negative, but is ", least)
                                                                         : "";
    if (!flaw.empty())
      throw InputError(text(where, ": ", flaw, " in the cell at ", monitor.place(name, Summary::smallest)));
  }
}

/// The initial conditions, or with a parameter their derivative by it.
class InitialData {
 public:
  InitialData(const Problem& problem, const Equations& equations, int parameter)
      : problem_(problem),
        instant_(Instant{}.varying(parameter)),
        model_(equations.model),
        layout_(equations.layout),
        u_(layout_->make_array()),
        zeros_(layout_->make_array()),
        interpolation_(model_.domain->interpolation()) {
    for (const auto& given : problem.initial) model_.closures.push_back(formula_node(initial(given.name), given.value));
  }

  const ArrayPtr& state() const { return u_; }

  void set_fluids() {
    std::vector<Given<Bound>> checks;
    for (const FluidBlock& fluid : problem_.physics.fluids) {
      checks.push_back(check(of(fluid.name, "n"), Bound::positive));
      checks.push_back(check(of(fluid.name, "p"), Bound::positive));
      add_vector(of(fluid.name, "u"), checks);
    }
    check_values(model_, layout_, *u_, checks, model_.domain->quadrature);
    Form("initial fluids", model_, {initial_fluids(problem_.physics)}, layout_, layout_)
        .add_or_vary(instant_, *zeros_, *zeros_, *u_);
  }

  void set_other(const std::string& name) {
    const FieldPtr& field = model_.field(name);
    layout_->copy_fields(*make_layout(field), *interpolate(name, field->space), *u_);
  }

  /// Returns how much cleaning changed B.
  double set_fields(const std::string& block) {
    const LayoutPtr faces = make_layout(model_.field(of(block, "B")));
    set_other(of(block, "E"));
    const ArrayPtr b = interpolate(of(block, "B"), faces->fields().front()->space);
    if (given(of(block, "A_x")) != problem_.initial.end()) {
      const auto free_edges = std::make_shared<Space>(model_.domain, Family::hcurl, problem_.order);
      const MatrixPtr curl = transfer_matrix(*make_layout(make_field("A", free_edges)), Derivative::curl, *faces);
      multiply(*curl, *interpolate(of(block, "A"), free_edges), *b, 1, 1);
    }
    const double change = clean_divergence(*faces, *b);
    layout_->copy_fields(*faces, *b, *u_);
    return change;
  }

 private:
  std::vector<Given<Expression>>::const_iterator given(const std::string& name) const {
    return std::find_if(problem_.initial.begin(), problem_.initial.end(),
                        [&](const auto& g) { return g.name == name; });
  }

  Given<Bound> check(const std::string& name, Bound bound) const { return {initial(name), bound, given(name)->where}; }

  void add_vector(const std::string& name, std::vector<Given<Bound>>& checks) {
    model_.closures.push_back(components_node(initial(name)));
    for (int axis = 0; axis < 3; ++axis) checks.push_back(check(component_name(name, axis), Bound::none));
  }

  ArrayPtr interpolate(const std::string& name, const SpacePtr& space) {
    std::vector<Given<Bound>> checks;
    const int width = space->element().width(Derivative::value);
    width == 3 ? add_vector(name, checks) : checks.push_back(check(name, Bound::none));
    const Site& site = space->family() == Family::l2 ? model_.domain->quadrature : interpolation_;
    check_values(model_, layout_, *u_, checks, site);
    const LayoutPtr target = make_layout(make_field(name, space, true));
    ArrayPtr result = target->make_array();
    const Term term{name, {supply_node(name, initial(name), name, width)}};
    Form("interpolate", model_, {term}, layout_, target, site).add_or_vary(instant_, *zeros_, *zeros_, *result);
    return result;
  }

  const Problem& problem_;
  Instant instant_;
  Model model_;
  LayoutPtr layout_;
  ArrayPtr u_, zeros_;
  Site interpolation_;
};

}  // namespace

void check_coefficients(const Problem& problem, const Equations& equations, double time, const Array& u) {
  check_values(equations.model, equations.layout, u, problem.coefficients, equations.model.domain->quadrature, time);
}

ArrayPtr initial_state(const Problem& problem, const Equations& equations, const Console& console) {
  constexpr double worth_a_warning = 1e-3;
  const auto& maxwell = problem.physics.maxwell;
  const auto warn_if = [&](double share, const std::string& before, const std::string& after) {
    if (share > worth_a_warning) console.warn(text(before, std::setprecision(3), 100 * share, after));
  };
  const BoundaryValues boundary(equations.model, equations.layout);
  std::optional<GaussLaw> gauss;
  if (maxwell) gauss.emplace(equations.model, equations.layout, problem.physics);
  ArrayPtr all = make_array(equations.layout->map(), 1 + static_cast<int>(problem.parameters.size()));
  for (int k = 0; k < column_count(*all); ++k) {
    InitialData data(problem, equations, k - 1);
    Array& u = *data.state();
    data.set_fluids();
    for (const ScalarBlock& scalar : problem.physics.scalars) data.set_other(of(scalar.name, "u"));
    for (const PoissonBlock& poisson : problem.physics.potentials) {
      for (const char* name : {"phi", "q"}) data.set_other(of(poisson.name, name));
    }
    const double cleaned = maxwell ? data.set_fields(maxwell->name) : 0;
    boundary.set(Instant{}.varying(k - 1), u);
    if (k == 0) check_coefficients(problem, equations, 0, u);
    if (k == 0 && maxwell && gauss) {
      warn_if(cleaned, text("the initial ", maxwell->name, ".B has a divergence; removing it changed B by "), "%");
      warn_if(gauss->enforce(u), "the closed or periodic domain has a net charge, ",
              "% of all; it behaves as if on a uniform Background Charge");
    }
    if (k > 0 && gauss) gauss->correct(Instant{}.varying(k - 1), *column_of(*all, 0), u);
    copy(u, *column_of(*all, k));
  }
  return all;
}

}  // namespace larmor
