#include "app/initial_state.hpp"

#include <iomanip>

#include "app/divergence_laws.hpp"
#include "assembly/basic_nodes.hpp"
#include "assembly/boundary_values.hpp"
#include "assembly/monitor.hpp"
#include "core/error.hpp"
#include "fem/transfer.hpp"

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

class InitialData {
 public:
  InitialData(const Problem& problem, const Equations& equations)
      : problem_(problem),
        model_(equations.model),
        layout_(equations.layout),
        u_(layout_->make_array()),
        interpolation_(model_.domain->interpolation()) {
    for (const auto& given : problem.initial) model_.closures.push_back(formula_node(initial(given.name), given.value));
  }

  const ArrayPtr& state() const { return u_; }

  void set_fluids() {
    std::vector<Given<Bound>> checks;
    for (const FluidBlock& fluid : problem_.plasma.fluids) {
      checks.push_back(check(of(fluid.name, "n"), Bound::positive));
      checks.push_back(check(of(fluid.name, "p"), Bound::positive));
      add_vector(of(fluid.name, "u"), checks);
    }
    check_values(model_, layout_, *u_, checks, model_.domain->quadrature);
    Form("initial fluids", model_, {initial_fluids(problem_.plasma)}, layout_, layout_)
        .add({}, *layout_->make_array(), *u_);
  }

  /// Returns how much cleaning changed B.
  double set_fields(const std::string& block) {
    const LayoutPtr edges = make_layout(model_.field(of(block, "E")));
    const LayoutPtr faces = make_layout(model_.field(of(block, "B")));
    layout_->copy_fields(*edges, *interpolate(of(block, "E"), edges->fields().front()->space), *u_);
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
    add_vector(name, checks);
    check_values(model_, layout_, *u_, checks, interpolation_);
    const LayoutPtr target = make_layout(make_field(name, space, true));
    ArrayPtr result = target->make_array();
    const Term term{name, {supply_node(name, initial(name), name, 3)}};
    Form("interpolate", model_, {term}, layout_, target, interpolation_).add({}, *u_, *result);
    return result;
  }

  const Problem& problem_;
  Model model_;
  LayoutPtr layout_;
  ArrayPtr u_;
  Site interpolation_;
};

}  // namespace

void check_coefficients(const Problem& problem, const Equations& equations, double time, const Array& u) {
  check_values(equations.model, equations.layout, u, problem.coefficients, equations.model.domain->quadrature, time);
}

ArrayPtr initial_state(const Problem& problem, const Equations& equations, const Console& console) {
  constexpr double worth_a_warning = 1e-3;
  const auto& maxwell = problem.plasma.maxwell;
  InitialData data(problem, equations);
  data.set_fluids();
  if (const double change = maxwell ? data.set_fields(maxwell->name) : 0; change > worth_a_warning) {
    console.warn(text("the initial ", maxwell->name, ".B has a divergence; removing it changed B by ",
                      std::setprecision(2), 100 * change, "%"));
  }
  BoundaryValues(equations.model, equations.layout).set(0, *data.state());
  check_coefficients(problem, equations, 0, *data.state());
  if (const double net = maxwell ? GaussLaw(equations, problem.plasma).enforce(*data.state()) : 0;
      net > worth_a_warning) {
    console.warn(text("the closed or periodic domain has a net charge, ", std::setprecision(3), 100 * net,
                      "% of all; it behaves as if on a uniform Background Charge"));
  }
  return data.state();
}

}  // namespace larmor
