#include "assembly/graph/node_trace.hpp"

#include <array>
#include <map>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

/// Runs a node once for each path through its branches, and joins the results by `choose`.
class PathExplorer {
 public:
  static constexpr int most_paths = 4096, most_decisions = 64;

  PathExplorer(Tape& tape, const Node& node, double time, bool& has_read_time)
      : tape_(tape), node_(node), time_(time), has_read_time_(has_read_time) {}

  /// The entries of all components, given how the first branches go.
  std::vector<int> explore(const std::vector<bool>& given) {
    Path path = run(given);
    for (std::size_t d = path.conditions.size(); d-- > given.size();) {
      std::vector<bool> other = given;
      other.resize(d, true);
      other.push_back(false);
      const std::vector<int> otherwise = explore(other);
      Joiner joiner{tape_, path.conditions[d], path.decisions_before, d};
      for (std::size_t k = 0; k < otherwise.size(); ++k) path.results[k] = joiner.join(path.results[k], otherwise[k]);
    }
    return path.results;
  }

 private:
  struct Path {
    std::vector<int> conditions, results;
    std::map<int, std::size_t> decisions_before;  ///< For each entry that it computes.
  };

  /// Both paths do what follows the branch. Since c ? f(a) : f(b) is f(c ? a : b), the kernel does it once.
  struct Joiner {
    Tape& tape;
    int condition;
    const std::map<int, std::size_t>& decisions_before;
    std::size_t decision;
    std::map<std::pair<int, int>, int> joined{};

    bool follows_branch(int entry) const {
      const auto found = decisions_before.find(entry);
      return tape[entry].operation >= Operation::negate &&
             (found == decisions_before.end() || found->second > decision);
    }

    int join(int a, int b) {
      if (a == b) return a;
      if (const auto found = joined.find({a, b}); found != joined.end()) return found->second;
      Tape::Entry entry{Operation::choose, {condition, a, b}};
      if (tape[a].operation == tape[b].operation && follows_branch(a) && follows_branch(b)) {
        entry = tape[a];
        const std::vector<int> others = tape[b].operands;
        for (std::size_t k = 0; k < others.size(); ++k) entry.operands[k] = join(entry.operands[k], others[k]);
      }
      return joined[{a, b}] = tape.append(entry).entry;
    }
  };

  /// After the given decisions, each new condition holds.
  Path run(const std::vector<bool>& given) {
    if (++paths_ > most_paths) throw Untraceable(text("its branches make over ", most_paths, " paths"));
    Path path;
    tape_.on_append = [&](int entry) { path.decisions_before.try_emplace(entry, path.conditions.size()); };
    tape_.on_decision = [&](int condition) {
      const std::size_t d =
          std::find(path.conditions.begin(), path.conditions.end(), condition) - path.conditions.begin();
      if (d == most_decisions) throw Untraceable(text("one path takes over ", most_decisions, " branches"));
      if (d == path.conditions.size()) path.conditions.push_back(condition);
      return d >= given.size() || given[d];
    };
    std::vector<Slot> slots;
    std::vector<Traced> components;
    const auto count = [&] { return static_cast<int>(components.size()); };
    for (const Port& port : node_.ports) {
      slots.push_back({count()});
      for (int c = 0; c < port.width; ++c) components.push_back(port.role == Role::read ? tape_.input(count()) : 0.0);
    }
    Point<Traced> at({components.data(), time_, &has_read_time_, tape_.input(count()), tape_.input(count() + 1),
                      tape_.input(count() + 2)});
    (*node_.tracer)(slots, at);
    for (const Traced& component : components) path.results.push_back(tape_.entry_of(component));
    tape_.on_append = nullptr;
    tape_.on_decision = nullptr;
    return path;
  }

  Tape& tape_;
  const Node& node_;
  double time_;
  bool& has_read_time_;
  int paths_ = 0;
};

/// dy/dx for y = f(x). That of the root counts as 0 at 0, as it does in a deck's expressions.
Traced slope_of(Operation f, const Traced& x, const Traced& y) {
  // clang-format off
  switch (f) {
    case Operation::negate: return -1;
    case Operation::sqrt: return choose(is_equal(y, 0), 0, 0.5 / y);
    case Operation::cbrt: return 1 / (3 * y * y);
    case Operation::exp: return y;
    case Operation::log: return 1 / x;
    case Operation::log10: return M_LOG10E / x;
    case Operation::erf: return M_2_SQRTPI * exp(-(x * x));
    case Operation::sin: return cos(x);
    case Operation::cos: return -sin(x);
    case Operation::tan: return 1 + y * y;
    case Operation::asin: return 1 / sqrt(1 - x * x);
    case Operation::acos: return -1 / sqrt(1 - x * x);
    case Operation::atan: return 1 / (1 + x * x);
    case Operation::sinh: return cosh(x);
    case Operation::cosh: return sinh(x);
    case Operation::tanh: return 1 - y * y;
    case Operation::asinh: return 1 / sqrt(1 + x * x);
    case Operation::acosh: return 1 / sqrt((x - 1) * (x + 1));
    case Operation::atanh: return 1 / (1 - x * x);
    default: return 0;  // Of a comparison.
  }
  // clang-format on
}

/// As `power` in bytecode.hpp has it.
Traced tangent_of_power(const TracedDual& base, const TracedDual& exponent, const Traced& result) {
  const Traced &x = base.value, &n = exponent.value;
  const Traced at_zero = choose(is_equal(n, 1), 1, 0);
  const Traced by_base = choose(is_equal(x, 0), at_zero, n * record(Operation::divide, result, x));
  const Traced by_exponent = choose(is_equal(result, 0), 0, result * log(x));
  const auto part = [](const Traced& slope, const Traced& tangent) {
    return choose(is_equal(tangent, 0), 0, slope * tangent);
  };
  return part(by_base, base.tangent) + part(by_exponent, exponent.tangent);
}

TracedDual differentiated(Operation operation, const TracedDual& a, const TracedDual& b, const TracedDual& c) {
  const Traced y = operation == Operation::guard ? a.value : record(operation, a.value, b.value, c.value);
  if (is_number(a.tangent, 0) && is_number(b.tangent, 0) && is_number(c.tangent, 0)) return {y, 0};
  switch (operation) {
    case Operation::add:
    case Operation::strict_add:
      return {y, a.tangent + b.tangent};
    case Operation::multiply:
    case Operation::strict_multiply:
      return {y, a.tangent * b.value + a.value * b.tangent};
    case Operation::divide:
      return {y, (a.tangent - y * b.tangent) / b.value};
    case Operation::reciprocal:
      return {y, -(y * a.tangent) * y};  // y^2 could overflow.
    case Operation::choose:
      return {y, choose(a.value, b.tangent, c.tangent)};
    case Operation::guard:
      return {y, choose(is_equal(b.tangent, 0), choose(is_equal(c.tangent, 0), 0, a.tangent), a.tangent)};
    case Operation::abs:
      return {y, choose(is_less(a.value, 0), -a.tangent, a.tangent)};
    case Operation::pow:
      return {y, tangent_of_power(a, b, y)};
    case Operation::atan2:
      return {y, (b.value * a.tangent - a.value * b.tangent) / (a.value * a.value + b.value * b.value)};
    default:
      return {y, slope_of(operation, a.value, y) * a.tangent};
  }
}

}  // namespace

NodeTrace::NodeTrace(const Node& node, double time) {
  try {
    if (!node.tracer) throw Untraceable("its is_traceable is false");
    results_ = PathExplorer(tape_, node, time, has_read_time_).explore({});
  } catch (const Untraceable& why) {
    throw Untraceable(text("'", node.name, "' cannot be traced: ", why.what()));
  }
  is_needed_.resize(tape_.size());
  for (const int result : results_) is_needed_[result] = true;
  for (int e = tape_.size() - 1; e >= 0; --e) {
    for (const int operand : tape_[e].operands) is_needed_[operand] = is_needed_[operand] || is_needed_[e];
  }
}

std::vector<double> NodeTrace::constants() const {
  std::vector<double> numbers;
  for (int e = 0; e < size(); ++e) {
    if (is_needed_[e] && tape_[e].operation == Operation::constant) numbers.push_back(tape_[e].number());
  }
  return numbers;
}

bool NodeTrace::has_the_shape_of(const NodeTrace& other) const {
  if (size() != other.size() || results_ != other.results_) return false;
  for (int e = 0; e < size(); ++e) {
    const bool are_constants =
        tape_[e].operation == Operation::constant && other.tape_[e].operation == Operation::constant;
    if (!are_constants && !(tape_[e] == other.tape_[e])) return false;
  }
  return true;
}

std::vector<TracedDual> NodeTrace::replay(Tape& tape, std::vector<TracedDual> components, const Context& context,
                                          const std::vector<Traced>& constants) const {
  components.insert(components.end(), {{context.time, 0}, {context.varied_parameter, 0}, {0, 1}});
  std::vector<TracedDual> duals(size());
  auto constant = constants.begin();
  for (int e = 0; e < size(); ++e) {
    if (!is_needed_[e]) continue;
    const Tape::Entry& entry = tape_[e];
    if (entry.operation == Operation::constant) {
      duals[e].value = constants.empty() ? Traced(entry.number()) : *constant++;
    } else if (entry.operation == Operation::input) {
      duals[e] = components[entry.bits];
    } else if (entry.operation < Operation::negate) {
      Tape::Entry copy = entry;
      for (int& operand : copy.operands) operand = tape.entry_of(duals[operand].value);
      duals[e].value = tape.append(copy);
    } else {
      std::array<TracedDual, 3> operands{};
      for (std::size_t k = 0; k < entry.operands.size(); ++k) operands.at(k) = duals[entry.operands[k]];
      const bool is_idle =
          entry.operation == Operation::guard && context.is_finite && context.is_finite(operands[0].tangent);
      duals[e] = is_idle ? operands[0] : differentiated(entry.operation, operands[0], operands[1], operands[2]);
    }
  }
  components.resize(results_.size());
  for (std::size_t k = 0; k < results_.size(); ++k) components[k] = duals[results_[k]];
  return components;
}

}  // namespace larmor
