#include "physics/captures.hpp"

#include <algorithm>

#include "physics/fluid/fluid_sensor.hpp"
#include "physics/fluid/gas_volumes.hpp"
#include "physics/plasma/plasma_fronts.hpp"
#include "physics/scalar/scalar_sensor.hpp"
#include "physics/scalar/scalar_volumes.hpp"

namespace larmor {
namespace {

using quantity::of;

std::vector<Term> terms_named(const Model& model, const Names& names) {
  std::vector<Term> terms;
  for (const std::string& name : names) terms.push_back(model.term(name).transport_part());
  return terms;
}

Capture capture_of(const Model& model, const LayoutPtr& layout, const std::vector<FluidBlock>& fluids,
                   const std::optional<MaxwellBlock>& maxwell) {
  Names names;
  Capture capture;
  for (const FluidBlock& fluid : fluids) {
    names.push_back(fluid.name);
    capture.fluxes.push_back(of(fluid.name, "flux"));
  }
  capture.name = joined(names, " or ");
  capture.sensor = std::make_shared<FluidSensor>(model, layout, fluids, maxwell);
  return capture;
}

/// Whether a term passes momentum between this fluid and another, or is a force of the deck that may read the state.
bool feels_drag(const Model& model, const std::vector<FluidBlock>& fluids, const FluidBlock& fluid,
                const TermTest& is_on) {
  return std::any_of(model.terms.begin(), model.terms.end(), [&](const Term& term) {
    const auto is_pushed = [&](const FluidBlock& any) { return term.adds_to(of(any.name, "momentum")); };
    const bool may_brake = term.nature == Nature::source && !term.has_fixed_rate;
    return is_pushed(fluid) && (may_brake || std::count_if(fluids.begin(), fluids.end(), is_pushed) > 1) &&
           is_on(term.name);
  });
}

}  // namespace

std::optional<Capture> capture_scalars(const Physics& physics, const Model& model, const LayoutPtr& layout,
                                       const TermTest& is_on, double least_share) {
  std::vector<ScalarBlock> scalars;
  Names names;
  Capture capture;
  for (ScalarBlock scalar : physics.scalars) {
    const auto is_idle = [&](const ScalarTerm& term) { return !term.flux || !is_on(of(scalar.name, term.name)); };
    scalar.terms.erase(std::remove_if(scalar.terms.begin(), scalar.terms.end(), is_idle), scalar.terms.end());
    if (!scalar.captures_shocks || scalar.terms.empty()) continue;
    for (const ScalarTerm& term : scalar.terms) capture.fluxes.push_back(of(scalar.name, term.name));
    names.push_back(scalar.name);
    scalars.push_back(scalar);
  }
  if (scalars.empty()) return std::nullopt;
  capture.name = joined(names, " or ");
  capture.sensor = std::make_shared<ScalarSensor>(model, layout, scalars, least_share);
  capture.make_scheme = [scalars, fluxes = terms_named(model, capture.fluxes)](SubcellWorkspace& work) {
    return std::make_unique<ScalarVolumes>(work, scalars, fluxes);
  };
  return capture;
}

std::vector<Capture> make_captures(const Physics& physics, const Model& model, const LayoutPtr& layout,
                                   const TermTest& is_on, MassSolver& mass, double tolerance) {
  std::vector<Capture> captures;
  std::vector<FluidBlock> charged;
  for (const FluidBlock& fluid : physics.fluids) {
    if (!is_on(of(fluid.name, "flux"))) continue;
    if (fluid.charge != 0 && is_on(of(fluid.name, "electric"))) {
      charged.push_back(fluid);
    } else if (fluid.captures_shocks) {
      Capture& capture = captures.emplace_back(capture_of(model, layout, {fluid}, std::nullopt));
      capture.make_scheme = [&fluid, drag = feels_drag(model, physics.fluids, fluid, is_on),
                             fluxes = terms_named(model, capture.fluxes)](SubcellWorkspace& work) {
        return std::make_unique<GasVolumes>(work, fluid, fluxes, drag);
      };
    }
  }
  if (std::any_of(charged.begin(), charged.end(), [](const FluidBlock& fluid) { return fluid.captures_shocks; })) {
    Capture& capture = captures.emplace_back(capture_of(model, layout, charged, physics.maxwell));
    // The projection's errors add up over the steps, as those of Newton's method do, and should be the lesser.
    capture.make_scheme = [&physics, &mass, charged, b_moves = is_on(of(physics.maxwell.value().name, "curl")),
                           tolerance = std::clamp(0.1 * tolerance, 1e-12, 1e-7),
                           fluxes = terms_named(model, capture.fluxes)](SubcellWorkspace& work) {
      return std::make_unique<PlasmaFronts>(work, physics, charged, fluxes, mass, tolerance, b_moves);
    };
  }
  if (auto capture = capture_scalars(physics, model, layout, is_on)) captures.push_back(*capture);
  return captures;
}

}  // namespace larmor
