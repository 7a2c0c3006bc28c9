#include "app/steady_balance.hpp"

#include <cmath>

namespace larmor {

SteadyBalance::SteadyBalance(const Equations& equations, const Scaling& scaling) : scaling_(scaling) {
  for (const FieldPtr& field : equations.model.fields) {
    if (field->algebraic || field->space->family() != Family::hgrad || !field->space->fixed_sides().empty()) continue;
    std::vector<Term> gains;
    for (const std::string& name :
         equations.names_where([&](const Term&term, Treatment) { return term.adds_to(field->name); })) {
      const Term& term = equations.model.term(name);
      gains.emplace_back(term.local_part()).boundary = term.boundary;
      gains.back().reads_boundary_states = term.reads_boundary_states;
    }
    gains_.emplace(field->name, Form("balance", equations.model, gains, equations.layout, equations.layout));
  }
}

std::string SteadyBalance::restore(double time, const Sizes& sizes, double tolerance, Array& u) const {
  constexpr double noise = 1e-12;
  if (gains_.empty()) return "";
  const ArrayPtr direction = zeros_like(u);
  const ArrayPtr result = zeros_like(u);
  const double root_of_count = std::sqrt(static_cast<double>(global_size(*gains_.begin()->second.inputs()->map())));
  for (const auto& entry : gains_) {
    const std::string& variable = entry.first;
    const Form& form = entry.second;
    const auto keep_variable = [&](Array& x) {
      scaling_.clear([&](const std::string& name) { return name != variable; }, x);
    };
    const auto vary = [&]() -> const Array& {
      fill(*result, 0);
      form.add_derivative({time}, u, *direction, *result);
      keep_variable(*result);
      return *result;
    };
    fill(*result, 0);
    form.add({time}, u, *result);
    keep_variable(*result);
    const double gain = total(*result);
    const double parts = norm(*result) * root_of_count;
    fill_random(*direction, 1);
    multiply_entries(u, *direction, *direction);
    const double of_round_off = noise * norm(vary()) * root_of_count;
    fill(*direction, 1);
    keep_variable(*direction);
    const double slope = total(vary());
    const double size = std::sqrt(sizes.at(variable));
    if (std::abs(gain) <=
        tolerance * std::max(std::abs(slope) * size, slope == 0 ? parts : 0) + noise * parts + of_round_off)
      continue;
    if (slope < 0) combine({{1.0, &u}, {std::clamp(-gain / slope, -size / 2, size), direction.get()}}, u);
    return variable;
  }
  return "";
}

}  // namespace larmor
