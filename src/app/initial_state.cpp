#include "app/initial_state.hpp"

#include <iomanip>

#include "assembly/boundary_values.hpp"
#include "assembly/monitor.hpp"
#include "fem/broken_domain.hpp"
#include "fem/transfer.hpp"
#include "larmor/detail/assembly/basic_nodes.hpp"
#include "larmor/detail/core/error.hpp"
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

  /// Returns E as it is given, also where a side holds it.
  ArrayPtr set_electric_field(const std::string& name) {
    set_other(name);
    return interpolate(name, std::make_shared<Space>(model_.domain, Family::hcurl, problem_.order));
  }

  /// Returns how much cleaning changed it.
  double set_magnetic_field(const std::string& block) {
    const LayoutPtr faces = make_layout(model_.field(of(block, "B")));
    const ArrayPtr b = interpolate(of(block, "B"), faces->fields().front()->space);
    if (given(of(block, "A_x")) != problem_.initial.end())
      combine({{1.0, b.get()}, {1.0, curl_of(of(block, "A"), *faces).get()}}, *b);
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
    if (vectors_.insert(name).second) model_.closures.push_back(components_node(initial(name)));
    for (int axis = 0; axis < 3; ++axis) checks.push_back(check(component_name(name, axis), Bound::none));
  }

  void check_given(const std::string& name, int width, const Site& site) {
    std::vector<Given<Bound>> checks;
    width == 3 ? add_vector(name, checks) : checks.push_back(check(name, Bound::none));
    check_values(model_, layout_, *u_, checks, site);
  }

  /// The space may be on another domain.
  ArrayPtr interpolant(const std::string& name, const SpacePtr& space, const Site& site) const {
    const Model model{model_.kernel, space->domain(), {}, model_.closures};
    const LayoutPtr target = make_layout(make_field(name, space, true));
    const LayoutPtr inputs = space->domain() == model_.domain ? layout_ : target;
    const ArrayPtr zeros = inputs->make_array();
    ArrayPtr result = target->make_array();
    const Term term{name, {supply_node(name, initial(name), name, space->element().width(Derivative::value))}};
    Form("interpolate", model, {term}, inputs, target, site).add_or_vary(instant_, *zeros, *zeros, *result);
    return result;
  }

  ArrayPtr interpolate(const std::string& name, const SpacePtr& space) {
    const Site& site = space->family() == Family::l2 ? model_.domain->quadrature : interpolation_;
    check_given(name, space->element().width(Derivative::value), site);
    return interpolant(name, space, site);
  }

  /// A periodic B need not have a periodic potential, so across a seam each cell takes the curl by itself.
  ArrayPtr curl_of(const std::string& name, const Layout& faces) {
    check_given(name, 3, interpolation_);
    const Mesh& mesh = model_.domain->mesh;
    const bool has_seam =
        std::any_of(mesh.corners.begin(), mesh.corners.end(), [](const Corner& corner) { return corner.image != 0; });
    const bool is_periodic = mesh.comm.max(has_seam ? 1 : 0) > 0;
    ArrayPtr result = faces.make_array();
    if (is_periodic && mesh.owned_cells == 0) return result;
    const DomainPtr domain = is_periodic ? broken_domain(*model_.domain) : model_.domain;
    const auto edges = std::make_shared<Space>(domain, Family::hcurl, problem_.order);
    const FieldPtr curl = make_field("curl", std::make_shared<Space>(domain, Family::hdiv, problem_.order));
    const LayoutPtr layout = make_layout(curl);
    const ArrayPtr values = layout->make_array();
    multiply(*transfer_matrix(*make_layout(make_field(name, edges)), Derivative::curl, *layout),
             *interpolant(name, edges, interpolation_), *values);
    faces.set_by_cell(*faces.fields().front(), layout->by_cell(*curl, *values), *result);
    return result;
  }

  const Problem& problem_;
  Instant instant_;
  Model model_;
  LayoutPtr layout_;
  ArrayPtr u_, zeros_;
  Site interpolation_;
  std::set<std::string> vectors_;  ///< Those that have a closure.
};

}  // namespace

void check_coefficients(const Problem& problem, const Equations& equations, double time, const Array& u) {
  check_values(equations.model, equations.layout, u, problem.coefficients, equations.model.domain->quadrature, time);
}

double relative_change(const Field& field, const Array& before, const Array& after) {
  const std::vector<double> masses = field.space->lumped_mass();
  const std::vector<double> old = to_host(before);
  const std::vector<double> now = to_host(after);
  std::array<double, 2> squares{};
  for (std::size_t i = 0; i < old.size(); ++i) {
    squares[0] += masses[i / field.copies()] * (now[i] - old[i]) * (now[i] - old[i]);
    squares[1] += masses[i / field.copies()] * old[i] * old[i];
  }
  field.space->domain()->mesh.comm.sum(squares.data(), squares.size());
  return squares[0] == 0 ? 0 : std::sqrt(squares[0] / squares[1]);
}

ArrayPtr field_of(const Equations& equations, const FieldPtr& field, const Array& u) {
  const LayoutPtr alone = make_layout(field);
  ArrayPtr values = alone->make_array();
  alone->copy_fields(*equations.layout, u, *values);
  return values;
}

void warn_of_net_charge(double share, const Console& console) {
  if (share <= 1e-3) return;
  console.warn(text("the closed or periodic domain has a net charge, ", std::setprecision(3), 100 * share,
                    "% of all; it behaves as if on a uniform Background Charge"));
}

void release_held_scalars(const Problem& problem, const Equations& equations, Array& u) {
  InitialData data(problem, equations, Instant::no_parameter);
  copy(u, *data.state());
  for (const ScalarBlock& scalar : problem.physics.scalars) data.set_other(of(scalar.name, "u"));
  copy_entries(equations.layout->fixed_unknowns(), *data.state(), u);
}

ArrayPtr initial_state(const Problem& problem, const Equations& equations, const Console& console) {
  const auto& maxwell = problem.physics.maxwell;
  const BoundaryValues boundary(equations.model, equations.layout);
  // Only what the field's own kind of side grounds may take up flux; a fluid's kind has no say in that.
  std::optional<GaussLaw> gauss;
  if (maxwell) gauss.emplace(equations.model, equations.layout, problem.physics, grounded_sides(problem.physics));
  ArrayPtr all = make_array(equations.layout->map(), 1 + static_cast<int>(problem.parameters.size()));
  for (int k = 0; k < column_count(*all); ++k) {
    InitialData data(problem, equations, k - 1);
    Array& u = *data.state();
    data.set_fluids();
    for (const ScalarBlock& scalar : problem.physics.scalars) data.set_other(of(scalar.name, "u"));
    for (const PoissonBlock& poisson : problem.physics.potentials) {
      for (const char* name : {"phi", "q"}) data.set_other(of(poisson.name, name));
    }
    const ArrayPtr given = maxwell ? data.set_electric_field(of(maxwell->name, "E")) : ArrayPtr();
    const double cleaned = maxwell ? data.set_magnetic_field(maxwell->name) : 0;
    boundary.set(Instant{}.varying(k - 1), u);
    if (k == 0) check_coefficients(problem, equations, 0, u);
    if (k == 0 && maxwell && gauss) {
      const auto tell = [&](const char* field, const char* flaw, double change, double least) {
        if (change > least && std::isfinite(change))
          console.warn(text("the initial ", maxwell->name, field, flaw, std::setprecision(3), 100 * change, "%"));
      };
      tell(".B", " has a divergence; removing it changed B by ", cleaned, 1e-3);
      const FieldPtr& e = equations.model.field(of(maxwell->name, "E"));
      const ArrayPtr held = field_of(equations, e, u);
      warn_of_net_charge(gauss->enforce(u), console);
      if (norm(*given) > 0) {
        tell(".E", " differs from what its sides hold; obeying them changed E by ", relative_change(*e, *given, *held),
             1e-2);
        tell(".E", " does not fit the charges and the sides' kinds; obeying Gauss's law changed E by ",
             relative_change(*e, *held, *field_of(equations, e, u)), 1e-2);
      }
    }
    if (k > 0 && gauss) gauss->correct(Instant{}.varying(k - 1), *column_of(*all, 0), u);
    copy(u, *column_of(*all, k));
  }
  return all;
}

}  // namespace larmor
