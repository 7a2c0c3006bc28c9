#include "app/splitting.hpp"

#include <algorithm>
#include <iomanip>

#include "core/error.hpp"

namespace larmor {

Splitting::Splitting(const Problem& problem, Equations& equations, const Diagnostics& diagnostics, Estimator estimator)
    : problem_(problem),
      equations_(equations),
      terms_(equations.model.terms),
      diagnostics_(diagnostics),
      estimator_(std::move(estimator)),
      limit_(problem.time.tableau.stability_limit()),
      rates_(terms_.size()) {}

/// An upwind flux damps the shortest waves of degree p at (p + 1) (p + k + 1) times the crossing rate.
double Splitting::rate(std::size_t term) const {
  if (terms_[term].crossing_rate.empty()) return rates_[term];
  return (problem_.order + 1) * (problem_.order + problem_.mesh.shape.trace_dimension() + 1) *
         diagnostics_.crossing_rate(terms_[term]);
}

/// Fluxes act on separate fields, so only the fastest counts. Other rates may add up.
double Splitting::explicit_rate(const Sides& sides) const {
  double fluxes = 0;
  double others = 0;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (sides[i] != Treatment::explicitly) continue;
    terms_[i].crossing_rate.empty() ? others += rate(i) : fluxes = std::max(fluxes, rate(i));
  }
  return fluxes + others;
}

double Splitting::stable_step(const std::function<bool(const std::string&)>& is_explicit_too) const {
  Sides sides = equations_.treatments;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (is_explicit_too(terms_[i].name)) sides[i] = Treatment::explicitly;
  }
  return limit_ / explicit_rate(sides);
}

/// Where the deck gives no step, fluxes set it, but for those so much faster than the rest that solving for them pays.
void Splitting::choose_pacemakers(const std::vector<std::size_t>& automatic, Sides& sides) const {
  constexpr double worth_solving = 20;
  double pace = explicit_rate(sides);
  for (const std::size_t i : automatic) {
    if (terms_[i].crossing_rate.empty()) continue;
    if (pace == 0) pace = rate(i);
    if (rate(i) <= worth_solving * pace) sides[i] = Treatment::explicitly;
  }
  for (const std::size_t i : automatic) {
    if (problem_.time.cfl && explicit_rate(sides) == 0 && rate(i) > 0) sides[i] = Treatment::explicitly;
  }
}

Splitting::Sides Splitting::place(double wanted) const {
  Sides sides = equations_.requested;
  std::vector<std::size_t> automatic;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (sides[i] == Treatment::automatic) automatic.push_back(i);
  }
  std::stable_sort(automatic.begin(), automatic.end(), [&](std::size_t a, std::size_t b) { return rate(a) < rate(b); });
  if (!problem_.time.step) choose_pacemakers(automatic, sides);

  // Slowest first, terms become explicit while they shorten no step much. One that is explicit has more leeway, so that
  // it does not flip back and forth.
  const double pace = problem_.time.step ? 0 : explicit_rate(sides);
  const double free_rate = problem_.time.cfl ? 0 : limit_ / wanted;
  for (const std::size_t i : automatic) {
    if (sides[i] != Treatment::automatic || rate(i) == 0) continue;
    const double leeway = equations_.treatments[i] == Treatment::explicitly ? 1.5 : 1;
    sides[i] = Treatment::explicitly;
    if (explicit_rate(sides) > std::max((1 + 0.2 * leeway) * pace, 0.5 * leeway * free_rate))
      sides[i] = Treatment::implicitly;
  }
  // A term without a rate is a forcing. Stiff terms can balance it only if it is on their side.
  const bool solves = std::count(sides.begin(), sides.end(), Treatment::implicitly) > 0;
  std::replace(sides.begin(), sides.end(), Treatment::automatic,
               solves ? Treatment::implicitly : Treatment::explicitly);
  return sides;
}

bool Splitting::review(double wanted, bool has_front) {
  const Sides& requested = equations_.requested;
  const bool chooses =
      problem_.time.tableau.implicit_part && std::count(requested.begin(), requested.end(), Treatment::automatic) > 0;
  const bool rates_set_step = !problem_.time.step || chooses;
  if (std::exchange(has_rates_, true) && !rates_set_step && !has_front) return false;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (requested[i] == Treatment::implicitly || requested[i] == Treatment::off || !terms_[i].crossing_rate.empty())
      continue;
    rates_[i] = estimator_(terms_[i]);
    if (std::isfinite(rates_[i])) continue;
    if (rates_set_step) throw RunError(text("the derivative of ", terms_[i].name, " is not finite"));
    rates_[i] = 0;
  }
  return chooses && std::exchange(equations_.treatments, place(wanted)) != equations_.treatments;
}

Placements Splitting::placements() const {
  Placements all;
  for (std::size_t i = 0; i < terms_.size(); ++i) all[terms_[i].name] = {equations_.treatments[i], rates_[i]};
  return all;
}

void Splitting::restore(const Placements& earlier) {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const auto found = earlier.find(terms_[i].name);
    if (found == earlier.end() || rates_[i] > 2 * found->second.rate) continue;
    rates_[i] = found->second.rate;
    equations_.treatments[i] = found->second.side;
  }
}

void Splitting::print_table(std::ostream& out, double dt) {
  std::size_t longest = 4;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    longest = std::max(longest, terms_[i].name.size());
    rates_[i] = estimator_(terms_[i]);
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
    print_row(terms_[i].name, side, rates_[i], rates_[i] * dt, limit_ / explicit_rate(moved));
  }
  out << text("\n", problem_.time.tableau.name, " is stable for explicit terms up to a rate times step of ", limit_,
              ". As they are split, the stable step is ", std::setprecision(3), stable_step(), ".")
      << std::endl;
}

void Splitting::judge(const Console& console, double dt) const {
  constexpr double hopeless = 10;
  Names too_fast;
  double fastest = 0;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const Term& term = terms_[i];
    const bool is_plainly_stable = !term.crossing_rate.empty() && rate(i) * dt <= limit_;
    if (equations_.treatments[i] != Treatment::explicitly || is_plainly_stable) continue;
    const double estimate = estimator_(term);
    if (estimate * dt <= limit_) continue;
    too_fast.push_back(text(term.name, " (", std::setprecision(3), estimate * dt, ")"));
    fastest = std::max(fastest, estimate);
  }
  if (too_fast.empty()) return;
  const std::string message =
      text(problem_.time.where_step, std::setprecision(3), ": ", problem_.time.tableau.name,
           " is stable up to a rate times step of ", limit_, ", which these explicit terms pass: ", joined(too_fast),
           ". Make them implicit, or take steps of at most ", limit_ / fastest);
  if (fastest * dt > hopeless) throw InputError(message);
  console.warn(message);
}

}  // namespace larmor
