#include "physics/fluid/module.hpp"
#include "assembly/operators/monitor.hpp"
#include "fronts/fronts.hpp"
#include "larmor/detail/core/error.hpp"
#include "module/initial_data.hpp"
#include "module/machinery.hpp"
#include "physics/fluid/gas_volumes.hpp"
#include "physics/ten_moment/anisotropy_sensor.hpp"
#include "physics/ten_moment/description.hpp"
#include "physics/ten_moment/given_tensor_check.hpp"
#include "physics/ten_moment/read_ten_moment.hpp"
#include "physics/ten_moment/stress_volumes.hpp"
#include "physics/ten_moment/ten_moment_volumes.hpp"
#include "physics/ten_moment/wiring.hpp"

namespace larmor {
namespace {

/// The active terms, other than its flux, that change a fluid's anisotropy.
std::vector<Term> local_terms(const Equations& equations, const TenMomentBlock& block) {
  const auto adds_to_it = [&](const Node& node) {
    return std::any_of(node.ports.begin(), node.ports.end(), [&](const Port& port) {
      return port.role == Role::source && port.quantity == normal_anisotropy(block.fluid.name);
    });
  };
  std::vector<Term> terms;
  for (const Term& term : equations.model.terms) {
    if (term.name == block.own("flux") || !equations.has_active(term.name)) continue;
    if (std::any_of(term.cell.begin(), term.cell.end(), adds_to_it)) terms.push_back(term);
  }
  return terms;
}

/// A neutral gas gets another scheme. A charged one keeps the plasma's, and gets one for its anisotropy after that.
void amend_capture(const Problem& problem, const Equations& equations, const TenMomentBlock& block, Capture& capture) {
  const FluidBlock& fluid = block.fluid;
  const TenMomentFields fields{equations.model.field(block.own("state")), equations.model.field(block.field())};
  const std::vector<Term> fluxes = equations.model.fluxes({block.own("flux")});
  capture.sensors.push_back(std::make_shared<AnisotropySensor>(equations.layout, fields.anisotropy));
  if (equations.has_active(block.own("electric"))) {
    const std::vector<Term> local = local_terms(equations, block);
    capture.schemes.emplace_back([=, &fluid](SubcellWorkspace& work) {
      return std::make_unique<StressVolumes>(work, fluid, fields, fluxes, local);
    });
  } else {
    const bool drag = feels_drag(equations, problem.physics.get<FluidModule>().fluids, fluid);
    capture.schemes = {[=, &fluid](SubcellWorkspace& work) {
      return std::make_unique<TenMomentVolumes>(work, fluid, fields, fluxes, drag);
    }};
  }
}

/// It has no Type of its own, but builds on the fluids that ask for it.
class TenMomentModule final : public Module {
 public:
  std::vector<KeyList> keys() const override { return ten_moment_keys(); }

  void outline(const Section& list, const std::vector<BlockOutline>& /*blocks*/, Physics& physics) override {
    for (FluidBlock& fluid : physics.get<FluidModule>().fluids) {
      if (has_ten_moments(list.list(fluid.name))) blocks_.push_back({fluid});
    }
  }

  void name_fields(FieldNames& names) const override {
    for (const TenMomentBlock& block : blocks_) {
      const std::string p = block.own("p");
      auto place = std::find(names.outputs.begin(), names.outputs.end(), p);
      for (const std::string& component : pressure_components)
        place = names.outputs.insert(place + 1, block.own(component));
      names.required.erase(std::find(names.required.begin(), names.required.end(), p));
      names.defaults[p] = Expression::over("(a + b + c)/3", {block.own("p_xx"), block.own("p_yy"), block.own("p_zz")});
      for (const std::string& component : normal_pressures)
        names.defaults[block.own(component)] = Expression::over("a", {p});
    }
  }

  void read(const DeckReader& deck) override {
    for (TenMomentBlock& block : blocks_) read_ten_moment(deck, block);
  }

  void add_boundary_rules(Problem& problem, std::vector<BoundaryRules>& all) override {
    for (BoundaryRules& rules : all) {
      const auto is_its = [&](const TenMomentBlock& block) { return block.fluid.name == rules.block; };
      if (std::any_of(blocks_.begin(), blocks_.end(), is_its)) allow_tensor(rules, problem.definitions);
    }
  }

  void complete(const DeckReader& deck) override {
    for (TenMomentBlock& block : blocks_) {
      const auto is_constant = [](const std::optional<Expression>& value) { return !value || value->constant(); };
      block.relaxes_exponentially = !deck.problem.time.is_steady && !block.fluid.may_evolve &&
                                    is_constant(block.closure_wavenumber) && is_constant(block.isotropisation_rate);
      keep_ambient_tensor(deck.problem, block);
    }
  }

  void declare(const Builder& builder) const override {
    for (const TenMomentBlock& block : blocks_) declare_ten_moment(builder, block);
    amend_exchanges(builder, blocks_);
  }

  void add_captures(const Problem& problem, const Equations& equations, MassSolver& /*mass*/,
                    std::vector<Capture>& captures) const override {
    for (const TenMomentBlock& block : blocks_) {
      for (Capture& capture : captures) {
        if (contains(capture.fluxes, block.own("flux"))) amend_capture(problem, equations, block, capture);
      }
    }
  }

  void equip(const Problem& /*problem*/, const Equations& equations, Machinery& machinery) const override {
    for (const TenMomentBlock& block : blocks_) {
      for (const Condition& condition : block.fluid.conditions) {
        if (condition.gives("p_xx"))
          machinery.extensions.checks.push_back(std::make_shared<GivenTensorCheck>(equations, block.fluid, condition));
      }
    }
  }

  void set_initial(InitialData& data) const override {
    for (const TenMomentBlock& block : blocks_) {
      for (const std::string& component : pressure_components)
        data.expect_scalar(block.own(component), contains(normal_pressures, component) ? Bound::positive : Bound::none);
      data.add(initial_anisotropy(block));
      if (data.is_derivative()) continue;
      const std::string pivot = block.own("least pivot");
      Monitor monitor(data.equations().model, data.equations().layout, {{pivot, Summary::smallest}});
      monitor.measure(0, data.result());
      if (!(monitor(pivot, Summary::smallest) > 0))
        throw InputError(text("Initial Conditions: the pressure tensor of ", block.fluid.name,
                              " is not positive definite in the cell at ", monitor.place(pivot, Summary::smallest)));
    }
  }

  void identify(Identity& identity) const override {
    for (const TenMomentBlock& block : blocks_) identity.emplace_back(block.fluid.name + "/Moments", 10.0);
  }

 private:
  std::vector<TenMomentBlock> blocks_;
};

}  // namespace

std::shared_ptr<Module> TenMomentDescription::make() { return std::make_shared<TenMomentModule>(); }

}  // namespace larmor
