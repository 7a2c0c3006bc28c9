#include "app/read_time.hpp"

#include <algorithm>

#include "app/keys.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

Butcher read_butcher(const Section& section, const std::string& part, std::size_t stages) {
  const std::string key = part + " A";
  const std::vector<double> entries = section.reals(key);
  Butcher method{{}, section.reals(part + " b")};
  if (method.b.size() != stages) section.refuse(part + " b", text("expected ", stages, " weights"));
  if (entries.size() != stages * stages)
    section.refuse(key, text("expected ", stages * stages, " numbers, row by row"));
  for (std::size_t i = 0; i < stages; ++i) {
    const double* row = &entries[i * stages];
    const std::size_t length = part == "Implicit" ? i + 1 : i;
    if (std::any_of(row + length, row + stages, [](double a) { return a != 0; })) {
      section.refuse(key, text("row ", i + 1, " must be zero from column ", length + 1, " on"));
    }
    if (length > i && row[i] < 0) section.refuse(key, "the diagonal cannot be negative");
    method.a.emplace_back(row, row + length);
  }
  return method;
}

/// Empty if it has its order.
std::string missed_order(const Tableau& method) {
  constexpr double typed_accuracy = 1e-8;
  for (int order = 1; order <= method.order; ++order) {
    const double defect = method.order_defect(order);
    if (defect > typed_accuracy) return text("misses an order condition of order ", order, " by ", defect);
  }
  return "";
}

Tableau read_tableau(const Section& section) {
  constexpr std::size_t most_stages = 20;
  const std::size_t stages = section.reals("Explicit b").size();
  if (stages < 1 || stages > most_stages) section.refuse("Explicit b", text("expected 1 to ", most_stages, " weights"));
  Tableau tableau{"the deck's tableau", section.integer("Order", 1, 6), read_butcher(section, "Explicit", stages), {}};
  if (section.has("Implicit A") || section.has("Implicit b")) {
    tableau.implicit_part = read_butcher(section, "Implicit", stages);
  }
  const auto check_order = [&](const Tableau& method, const std::string& key) {
    if (const std::string miss = missed_order(method); !miss.empty()) section.refuse(key, "the tableau " + miss);
  };
  check_order(tableau, "Order");
  if (!section.has("Embedded b")) return tableau;
  const std::vector<double>& embedded = tableau.explicit_part.embedded = section.reals("Embedded b");
  if (embedded.size() != stages || embedded == tableau.explicit_part.b)
    section.refuse("Embedded b", text("expected ", stages, " weights, other than Explicit b"));
  if (tableau.implicit_part) tableau.implicit_part->embedded = embedded;
  check_order(tableau.embedded(), "Embedded b");
  return tableau;
}

double read_duration(const Section& section, const std::string& key) {
  const std::string& word = section.word(key);
  if (word.find(':') == std::string::npos || word.find('?') != std::string::npos) return section.positive(key);
  std::istringstream parts(word);
  std::array<double, 3> counts{};
  std::array<char, 2> colons{};
  parts >> counts[0] >> colons[0] >> counts[1] >> colons[1] >> counts[2];
  const double seconds = 3600 * counts[0] + 60 * counts[1] + counts[2];
  if (parts.fail() || !parts.eof() || colons != std::array{':', ':'} || seconds <= 0)
    section.refuse(key, text("expected seconds, or hours:minutes:seconds, not '", word, "'"));
  return seconds;
}

}  // namespace

TimeSettings read_time(const Section& section) {
  TimeSettings time;
  if (section.entries().empty()) {
    time.is_steady = true;
    time.tableau = find_tableau("IMEX Euler");
    return time;
  }
  time.end = section.positive("Final Time");
  if (section.has("Tableau") && section.has("Method")) section.refuse("Method", "give either this or a Tableau");
  time.tableau = section.has("Tableau") ? read_tableau(checked(section.list("Tableau"), "Tableau"))
                                        : find_tableau(section.choice("Method", method_names()));
  time.where_method = section.where(section.has("Tableau") ? "Tableau" : "Method");
  int given = 0;
  for (const auto& [key, value] :
       {std::pair{"Time Step", &time.step}, {"CFL", &time.cfl}, {"Tolerance", &time.tolerance}}) {
    if (!section.has(key)) continue;
    *value = section.positive(key);
    time.where_step = section.where(key);
    ++given;
  }
  if (given != 1) section.refuse("", "expected exactly one of Time Step, CFL and Tolerance");
  if (time.tolerance && (*time.tolerance < 1e-14 || *time.tolerance >= 1))
    section.refuse("Tolerance", "it is relative, so expected a number from 1e-14 to under 1");
  if (time.tolerance && !time.tableau.has_embedded()) {
    section.refuse("Tolerance", time.tableau.name + " has no embedded weights; ARK2, ARK3, ARK4 and ARK5 have");
  }
  if (section.has("Longest Step")) {
    if (time.step)
      section.refuse("Longest Step", "this goes with CFL or Tolerance; Time Step is a longest step itself");
    time.longest = section.positive("Longest Step");
  }
  if (section.has("Breakpoints")) time.breakpoints = section.reals("Breakpoints");
  if (std::any_of(time.breakpoints.begin(), time.breakpoints.end(), [](double t) { return t < 0; }))
    section.refuse("Breakpoints", "a run starts at 0, so expected no negative time");
  if (section.has("Wall Time")) time.wall_seconds = read_duration(section, "Wall Time");
  if (section.has("Stop When")) time.stop = {"", section.expression("Stop When"), section.where("Stop When")};
  return time;
}

void share_weights(TimeSettings& time) {
  Tableau& method = time.tableau;
  if (!method.implicit_part || method.explicit_part.b == method.implicit_part->b) return;
  method.explicit_part.b = method.implicit_part->b;
  if (const std::string miss = missed_order(method); !miss.empty()) {
    throw InputError(text(time.where_method, ": Gauss's law needs the same weights on a mass flux and on its current. ",
                          "With Implicit b for both, ", method.name, " ", miss));
  }
}

}  // namespace larmor
