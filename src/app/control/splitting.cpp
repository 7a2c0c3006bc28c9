#include "app/control/splitting.hpp"

#include <algorithm>
#include <iomanip>

#include "physics/plasma/bulk_wave.hpp"

namespace larmor {
namespace {

/// The share of the stable step that is safe with measured rates, which are a few percent low.
constexpr double safety = 0.9;
/// Measured rates that differ by less count as equal.
constexpr double scatter = 1.1;
/// A step may be this many times the stable one of its own result.
constexpr double most_overrun = 1.25;
constexpr double most_overrun_at_front = 3;

bool has_speed(const Term& term) { return !term.crossing_rate.empty(); }
bool has_tame_rate(const Term& term) { return term.nature == Nature::oscillation || term.has_fixed_rate; }

}  // namespace

Splitting::Splitting(const Problem& problem, Equations& equations, const Diagnostics& diagnostics, RateProbe& probe)
    : problem_(problem),
      equations_(equations),
      terms_(equations.model.terms),
      diagnostics_(diagnostics),
      probe_(probe),
      limit_(problem.time.tableau.stability_limit()),
      costs_(*equations.layout),
      rates_{std::vector<double>(terms_.size()), std::vector<double>(terms_.size())} {}

/// An upwind flux damps the shortest waves of degree p at (p + 1) (p + k + 1) times the crossing rate.
double Splitting::bound(std::size_t term) const {
  if (!has_speed(terms_[term])) return 0;
  return (problem_.order + 1) * (problem_.order + problem_.mesh.shape.trace_dimension() + 1) *
         diagnostics_.crossing_rate(terms_[term]);
}

double Splitting::rate(std::size_t term, bool relieved) const {
  const double measured = rates_.measured[term];
  const double then = rates_.bounds[term];
  if (measured > scatter * then)
    return terms_[term].has_source() ? bound(term) + measured - then : std::max(bound(term), measured);
  return relieved && measured > 0 ? bound(term) * std::min(1.0, measured / then) : bound(term);
}

/// The fluxes of one block add up, and of the blocks only the fastest counts. All other rates add to that.
double Splitting::explicit_rate(const Sides& sides, bool relieved) const {
  Sizes fluxes;
  double others = rates_.joint;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (sides[i] == Treatment::explicitly)
      (has_speed(terms_[i]) ? fluxes[terms_[i].carried] : others) += rate(i, relieved);
  }
  return largest_of(fluxes) + others;
}

/// Under a CFL number, a step that solves for the flux of a charged fluid still follows the waves of the whole plasma,
/// at about a cell a step.
double Splitting::pace_of(const Sides& sides) const {
  const double of_explicit = explicit_rate(sides);
  const auto& fluids = problem_.physics.fluids;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const auto is_its_flux = [&](const FluidBlock& fluid) {
      return fluid.charge != 0 && terms_[i].name == quantity::of(fluid.name, "flux");
    };
    if (sides[i] == Treatment::implicitly && std::any_of(fluids.begin(), fluids.end(), is_its_flux))
      return std::max(of_explicit, 0.5 * problem_.order * limit_ * rates_.bulk_crossing);
  }
  return of_explicit;
}

double Splitting::stable_step(const std::function<bool(const std::string&)>& is_explicit_too) const {
  Sides sides = equations_.treatments;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (is_explicit_too(terms_[i].name)) sides[i] = Treatment::explicitly;
  }
  return limit_ / explicit_rate(sides);
}

double Splitting::asked_step() const {
  const TimeSettings& time = problem_.time;
  return time.step ? *time.step : time.courant_number() * limit_ / pace_of(equations_.treatments);
}

double Splitting::allowed_step() const {
  const double by_bounds = problem_.time.step ? 0 : limit_ / explicit_rate(equations_.treatments);
  return std::min(asked_step(), std::max(by_bounds, safety * limit_ / explicit_rate(equations_.treatments, true)));
}

bool Splitting::may_have_sudden_rates() const {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const bool may_be_explicit =
        equations_.requested[i] == Treatment::explicitly || equations_.requested[i] == Treatment::automatic;
    if (may_be_explicit && !has_tame_rate(terms_[i]) && (!has_speed(terms_[i]) || terms_[i].has_source())) return true;
  }
  return false;
}

const Term& Splitting::fastest_term() const {
  std::optional<std::size_t> fastest;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (equations_.treatments[i] == Treatment::explicitly && (!fastest || rate(i) > rate(*fastest))) fastest = i;
  }
  return terms_[fastest.value()];
}

/// Galerkin's advection and the built-in oscillations have no damping of their own. A user's waves may have that of
/// diffusion.
double Splitting::demand(const Names& terms, const Moment& now, Nature nature) const {
  constexpr double nearly_undamped = M_PI * 95 / 180;
  std::complex<double> eigenvalue = probe_.fastest(terms, now);
  const double modulus = std::abs(eigenvalue);
  if (modulus == 0 || !std::isfinite(modulus)) return modulus;
  if (nature == Nature::oscillation || nature == Nature::advection || std::arg(eigenvalue) < nearly_undamped)
    eigenvalue = {0, modulus};
  double most_growth = problem_.time.step ? 1 : 0.02;
  const auto limit_for = [&](std::complex<double> z) {
    return problem_.time.tableau.stability_limit(z, problem_.time.end, most_growth);
  };
  double limit = limit_for(eigenvalue);
  // Waves that are absent but for round-off may grow more before they overrule the deck's step.
  if (limit < limit_ / 2 && problem_.time.step && probe_.squared_rate_of_state(terms, now) < 1e-9 * modulus * modulus) {
    most_growth = 10;
    limit = limit_for(eigenvalue);
  }
  const Names diffusion = equations_.names_where(
      [&](const Term& term, Treatment) { return term.nature == Nature::diffusion && !contains(terms, term.name); });
  if (limit < limit_ / 2 && nature != Nature::oscillation && !diffusion.empty()) {
    // The fastest waves are about half as short as those that diffuse fastest.
    const double damping = std::abs(probe_.fastest(diffusion, now)) / 4;
    if (std::isfinite(damping)) limit = limit_for(std::polar(modulus, std::arg(std::complex(-damping, modulus))));
  }
  return modulus * limit_ / limit;
}

/// An infinite derivative, as that of a root at 0, tells nothing of the step. It only sends an automatic term to the
/// solver.
void Splitting::measure(std::size_t term, const Moment& now) {
  const Term& measured = terms_[term];
  const bool is_mixed = measured.nature == Nature::advection && (has_speed(measured) || measured.has_source());
  double found = demand({measured.name}, now, is_mixed ? Nature::source : measured.nature);
  if (!std::isfinite(found))
    found = equations_.requested[term] == Treatment::automatic && chooses() && !problem_.time.cfl
                ? std::numeric_limits<double>::max()
                : 0;
  rates_.bounds[term] = bound(term);
  rates_.measured[term] = measured.nature == Nature::flow ? std::min(found, bound(term)) : found;
}

/// At a front the Jacobian of a flux says little, and sub-cells go by its speed.
bool Splitting::goes_by_speed(std::size_t term, const Moment& now) const {
  return terms_[term].nature == Nature::flow ||
         (now.has_front && has_speed(terms_[term]) && !terms_[term].has_source());
}

double Splitting::fastest_rate(std::size_t term, const Moment& now) const {
  if (now.has_front && goes_by_speed(term, now)) return bound(term);
  return std::abs(probe_.fastest({terms_[term].name}, now));
}

void Splitting::measure_terms(const Moment& now, bool is_routine) {
  const auto may_solve_flow = [&](std::size_t i) {
    return terms_[i].nature == Nature::flow && equations_.requested[i] != Treatment::explicitly;
  };
  bool follows_bulk = false;
  for (std::size_t i = 0; i < terms_.size(); ++i) follows_bulk = follows_bulk || may_solve_flow(i);
  if (follows_bulk && problem_.time.cfl && has_moving_charges(problem_.physics))
    rates_.bulk_crossing =
        bulk_crossing_rate(equations_.model, equations_.layout, problem_.physics, now.time, *now.fields);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const bool is_solved = equations_.treatments[i] == Treatment::implicitly;
    if (is_routine && problem_.time.cfl && is_solved && terms_[i].nature == Nature::oscillation) continue;
    rates_.measured[i] = rates_.bounds[i] = 0;
    const Treatment requested = equations_.requested[i];
    if ((requested == Treatment::explicitly || requested == Treatment::automatic) && !goes_by_speed(i, now))
      measure(i, now);
  }
}

/// Terms that pass a wave back and forth, as x' = y and y' = -x do, have no rate but together.
void Splitting::measure_together(const Moment& now) {
  Sides coupled = equations_.treatments;
  Names names;
  bool has_users = false;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (terms_[i].nature == Nature::flow || (now.has_front && has_speed(terms_[i]))) coupled[i] = Treatment::off;
    if (coupled[i] != Treatment::explicitly) continue;
    names.push_back(terms_[i].name);
    has_users = has_users || terms_[i].is_users();
  }
  rates_.joint = 0;
  if (names.size() > 1 && has_users) {
    const double together = demand(names, now, Nature::source);
    const double sum = explicit_rate(coupled);
    if (std::isfinite(together) && together > scatter * sum) rates_.joint = together - sum;
    // A system's waves cross the fluxes of all its fields, so that one of them alone cannot show that the bound is
    // high.
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      if (coupled[i] == Treatment::explicitly && has_speed(terms_[i]) && rates_.measured[i] < rates_.bounds[i])
        rates_.measured[i] = std::max(rates_.measured[i], std::min(together, rates_.bounds[i]));
    }
  }
  // A bound by the speed is for the worst cell and direction, and the deck's step may be stable beyond it.
  for (std::size_t i = 0; i < terms_.size() && !now.has_front && allowed_step() < asked_step(); ++i) {
    if (terms_[i].nature == Nature::flow && equations_.treatments[i] == Treatment::explicitly) measure(i, now);
  }
  const double found = signature(now);
  rates_.signature = std::isfinite(found) ? found : 0;
  rates_.was_short = allowed_step() < asked_step();
}

/// Of the explicit terms whose rate can rise at any time without a speed that shows it.
double Splitting::signature(const Moment& now) const {
  Names watched;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const Term& term = terms_[i];
    const bool is_known = has_tame_rate(term) || (has_speed(term) && !term.has_source() && rate(i) == bound(i));
    if (equations_.treatments[i] == Treatment::explicitly && !is_known) watched.push_back(term.name);
  }
  return watched.empty() ? 0 : probe_.signature(watched, now);
}

bool Splitting::is_stale(const Moment& now, double dt) {
  constexpr double share_of_limit = 0.05;
  if (!rates_.was_short && allowed_step() < asked_step()) return true;
  const double found = signature(now);
  if (found > scatter * rates_.signature && (found - rates_.signature) * dt > share_of_limit * limit_) return true;
  rates_.signature = std::fmin(rates_.signature, found);
  return false;
}

bool Splitting::chooses() const {
  const Sides& requested = equations_.requested;
  return problem_.time.tableau.implicit_part &&
         std::count(requested.begin(), requested.end(), Treatment::automatic) > 0;
}

/// Where the deck gives no step, the slowest flow and advection set it. Advection is solved for if it is far faster
/// than the rest, or if its stable step is far under what accuracy asks for.
void Splitting::choose_pacemakers(const std::vector<std::size_t>& automatic, double wanted, Sides& sides) const {
  constexpr double worth_solving = 20;
  double pace = explicit_rate(sides);
  // A scalar that drifts far more slowly than sound would have the step pass over every wave of the fluids.
  const auto slowest_flow =
      std::find_if(automatic.begin(), automatic.end(), [&](std::size_t i) { return terms_[i].nature == Nature::flow; });
  for (const std::size_t i : automatic) {
    if (terms_[i].nature != Nature::flow && terms_[i].nature != Nature::advection) continue;
    const bool holds_back = problem_.time.tolerance && terms_[i].nature == Nature::advection && rate(i) > pace &&
                            2 * rate(i) * wanted > worth_solving * limit_;
    if (holds_back) continue;
    if (pace == 0) pace = slowest_flow != automatic.end() ? rate(*slowest_flow) : rate(i);
    if (rate(i) <= (terms_[i].nature == Nature::flow ? 1 : worth_solving) * pace) sides[i] = Treatment::explicitly;
  }
  for (const std::size_t i : automatic) {
    if (problem_.time.cfl && explicit_rate(sides) == 0 && rate(i) > 0) sides[i] = Treatment::explicitly;
  }
}

double Splitting::cost_of(const Sides& sides, double wanted) const {
  double of_step = 1;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (sides[i] == Treatment::implicitly)
      of_step = std::max(of_step, terms_[i].nature == Nature::flow ? costs_.with_solved_flows : costs_.with_solves);
  }
  // The split that is in use has some leeway, so that it does not flip back and forth.
  return of_step * std::max(pace_of(sides) / problem_.time.courant_number(), limit_ / wanted) /
         (sides == equations_.treatments ? scatter : 1);
}

/// Without a Time Step the split sets the step. So each number of the slowest flows is tried as explicit, and all
/// terms, and the cheapest is taken. At a front the flows are explicit anyway, and the charge filter acts only between
/// stages.
Splitting::Sides Splitting::place(double wanted, bool needs_explicit_flows) const {
  Sides sides = equations_.requested;
  std::vector<std::size_t> automatic;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (sides[i] == Treatment::automatic) automatic.push_back(i);
  }
  std::stable_sort(automatic.begin(), automatic.end(), [&](std::size_t a, std::size_t b) { return rate(a) < rate(b); });
  if (!problem_.time.step) choose_pacemakers(automatic, wanted, sides);
  if (problem_.time.step || explicit_rate(sides) == 0) return place_around(sides, automatic, wanted);

  Sides best = place_around(sides, automatic, wanted);
  const auto consider = [&](const Sides& other, bool is_needed) {
    if (is_needed || cost_of(other, wanted) < cost_of(best, wanted)) best = other;
  };
  for (const std::size_t i : automatic) {
    if (terms_[i].nature != Nature::flow) continue;
    sides[i] = Treatment::explicitly;
    consider(place_around(sides, automatic, wanted), needs_explicit_flows);
  }
  std::replace(sides.begin(), sides.end(), Treatment::automatic, Treatment::explicitly);
  if (problem_.time.cfl && std::count(sides.begin(), sides.end(), Treatment::implicitly) == 0) consider(sides, false);
  return best;
}

/// Slowest first, terms become explicit while they shorten no step much. One that is explicit has more leeway, so that
/// it does not flip back and forth.
Splitting::Sides Splitting::place_around(Sides sides, const std::vector<std::size_t>& automatic, double wanted) const {
  const double pace = problem_.time.step ? 0 : explicit_rate(sides);
  const double free_rate = problem_.time.cfl ? 0 : limit_ / wanted;
  for (const std::size_t i : automatic) {
    const bool is_advection = terms_[i].nature == Nature::advection;
    if (sides[i] != Treatment::automatic || (rate(i) == 0 && !is_advection)) continue;
    const double leeway = equations_.treatments[i] == Treatment::explicitly ? 1.5 : 1;
    sides[i] = Treatment::explicitly;
    if (explicit_rate(sides) > std::max((1 + 0.2 * leeway) * pace, (is_advection ? 0.6 : 0.5) * leeway * free_rate))
      sides[i] = Treatment::implicitly;
  }
  // A term without a rate is a forcing. Stiff terms can balance it only if it is on their side.
  const bool solves = std::count(sides.begin(), sides.end(), Treatment::implicitly) > 0;
  // One more oscillation adds little to a solve, and would shorten the step.
  for (const std::size_t i : automatic) {
    if (solves && pace > 0 && terms_[i].nature == Nature::oscillation) sides[i] = Treatment::implicitly;
  }
  std::replace(sides.begin(), sides.end(), Treatment::automatic,
               solves ? Treatment::implicitly : Treatment::explicitly);
  return sides;
}

/// Users' terms that are too fast only together are solved for together, unless they alone set the pace.
void Splitting::settle_sides(const Moment& now, double wanted) {
  Sides& sides = equations_.treatments;
  rates_.joint = 0;
  if (chooses()) sides = place(wanted, now.has_front || probe_.needs_charge_filter(now));
  measure_together(now);
  const double pace = explicit_rate(sides) - rates_.joint;
  const bool is_too_fast = problem_.time.cfl
                               ? pace > 0 && rates_.joint > 20 * pace
                               : rates_.joint > 0.3 * pace && (pace + rates_.joint) * wanted > safety * limit_;
  if (!chooses() || !is_too_fast) return;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const bool sets_pace = !problem_.time.step && terms_[i].nature == Nature::advection;
    if (equations_.requested[i] == Treatment::automatic && terms_[i].is_users() && !sets_pace)
      sides[i] = Treatment::implicitly;
  }
  measure_together(now);
}

void Splitting::review(const Moment& now, double wanted, bool is_routine) {
  const Sides before = equations_.treatments;
  measure_terms(now, is_routine);
  settle_sides(now, wanted);
  if (!is_routine || !problem_.time.cfl || equations_.treatments == before) return;
  equations_.treatments = before;
  review(now, wanted, false);
}

std::optional<double> Splitting::overrun(const Moment& next, double dt, double wanted, bool is_result) {
  const Rates before = rates_;
  const Sides sides = equations_.treatments;
  const bool is_measured = is_stale(next, dt);
  if (is_measured) {
    measure_terms(next, false);
    measure_together(next);
  }
  const double stable = limit_ / explicit_rate(sides, true);
  if (dt <= (next.has_front ? most_overrun_at_front : most_overrun) * stable) {
    if (is_measured && is_result && chooses()) settle_sides(next, wanted);
    return std::nullopt;
  }
  // The result may be far from any solution, so its rates are not kept. But a term that it shows to be stiff is solved
  // for.
  const Sides placed =
      chooses() && !problem_.time.cfl && !next.has_front ? place(wanted, probe_.needs_charge_filter(next)) : sides;
  rates_ = before;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (placed[i] == Treatment::implicitly) equations_.treatments[i] = placed[i];
  }
  return equations_.treatments != sides ? dt : std::max(safety * stable, 0.1 * dt);
}

Placements Splitting::placements() const {
  Placements all;
  for (std::size_t i = 0; i < terms_.size(); ++i)
    all[terms_[i].name] = {equations_.treatments[i], rates_.measured[i], rates_.bounds[i]};
  return all;
}

void Splitting::save(Notes& notes) const {
  notes["rates"] = {{"joint", rates_.joint},
                    {"signature", rates_.signature},
                    {"was short", rates_.was_short ? 1 : 0},
                    {"bulk crossing", rates_.bulk_crossing}};
}

void Splitting::restore(const Placements& earlier, const Notes& notes) {
  const auto found = notes.find("rates");
  if (found == notes.end() || earlier.size() != terms_.size()) return;
  const Rates fresh = rates_;
  const Sides placed = equations_.treatments;
  Sides sides;
  for (const Term& term : terms_) {
    if (earlier.count(term.name) == 0) return;
    const Treatment requested = equations_.requested[sides.size()];
    if (sides.emplace_back(earlier.at(term.name).side) != requested && requested != Treatment::automatic) return;
  }
  const double fresh_rate = explicit_rate(sides);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    rates_.measured[i] = earlier.at(terms_[i].name).rate;
    rates_.bounds[i] = earlier.at(terms_[i].name).bound;
  }
  Sizes numbers = found->second;
  rates_.joint = numbers["joint"];
  rates_.signature = numbers["signature"];
  if (fresh.bulk_crossing > 0 && numbers["bulk crossing"] > 0) rates_.bulk_crossing = numbers["bulk crossing"];
  rates_.was_short = numbers["was short"] != 0;
  const bool still_holds = fresh_rate <= std::max(most_overrun * explicit_rate(sides), 0.5 * limit_ / asked_step());
  equations_.treatments = still_holds ? sides : placed;
  if (!still_holds) rates_ = fresh;
}

void Splitting::print_table(std::ostream& out, const Moment& now, double dt) const {
  std::size_t longest = 4;
  Splitting all = *this;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    longest = std::max(longest, terms_[i].name.size());
    if (terms_[i].nature != Nature::flow) all.measure(i, now);
  }
  const auto print_row = [&](const std::string& term, const std::string& side, const auto& fastest, const auto& product,
                             const auto& step) {
    out << text(std::left, std::setw(static_cast<int>(longest) + 2), term, std::setw(16), side, std::right,
                std::setprecision(3), std::setw(12), fastest, std::setw(13), product, std::setw(23), step, "\n");
  };
  print_row("term", "side", "fastest rate", "times step", "stable step if moved");
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    Sides moved = equations_.treatments;
    const std::string side = treatment_names.at(static_cast<int>(moved[i])) +
                             (equations_.requested[i] == Treatment::automatic ? " (auto)" : "");
    moved[i] = moved[i] == Treatment::explicitly ? Treatment::implicitly : Treatment::explicitly;
    const double fastest = fastest_rate(i, now);
    print_row(terms_[i].name, side, fastest, fastest * dt, limit_ / all.explicit_rate(moved));
  }
  out << text("\n", problem_.time.tableau.name, " is stable for explicit terms up to a rate times step of ", limit_,
              ". As they are split, the stable step is ", std::setprecision(3),
              limit_ / explicit_rate(equations_.treatments), ".")
      << std::endl;
}

void Splitting::judge(const Console& console, const Moment& now, double dt, bool may_refuse) const {
  constexpr double hopeless = 10;
  constexpr double most_cut = 100;
  const TimeSettings& time = problem_.time;
  const auto measured_now = [&](std::size_t term) {
    Splitting again = *this;
    again.measure(term, now);
    return again.rates_.measured[term];
  };
  Names too_fast;
  double fastest = 0;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const Term& term = terms_[i];
    const bool sets_pace = !time.step && !has_speed(term) && rate(i) * dt > 0.01 * limit_;
    if (equations_.treatments[i] != Treatment::explicitly || (rate(i, true) * dt <= safety * limit_ && !sets_pace))
      continue;
    const double estimate = fastest_rate(i, now);
    // The kept rate may be from the other side of a switch in time, so it is measured again.
    if (estimate > 0 && rates_.measured[i] > most_cut * estimate && measured_now(i) > most_cut * estimate) {
      throw InputError(text(time.where_method, ": ", time.tableau.name, " makes undamped waves grow, and ", term.name,
                            " has such waves. Make that term implicit, or use a method of order 3 or more"));
    }
    if (!std::isfinite(estimate) || rate(i, true) * dt <= safety * limit_) continue;
    too_fast.push_back(text(term.name, " (", std::setprecision(3), estimate * dt, ")"));
    fastest = std::max(fastest, estimate);
  }
  const std::string limit = text(time.where_step, std::setprecision(3), ": ", time.tableau.name,
                                 " is stable up to a rate times step of ", limit_);
  if (may_refuse && fastest * dt > hopeless) {
    throw InputError(text(limit, ", which these explicit terms pass: ", joined(too_fast),
                          ". Make them implicit, or take steps of at most ", std::setprecision(3), allowed_step()));
  }
  if (allowed_step() >= dt * (1 - 1e-6)) return;
  console.warn(text(limit, ", so steps are shortened to ", std::setprecision(3), allowed_step(), " for ",
                    too_fast.empty() ? "the explicit terms together" : joined(too_fast),
                    ". Implicit terms would allow longer ones"));
}

}  // namespace larmor
