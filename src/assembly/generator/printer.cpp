#include "assembly/generator/printer.hpp"

#include <cmath>

#include "assembly/generator/prelude.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

static_assert(sizeof(FaceLink) == 12 && offsetof(FaceLink, interior) == 8, "the prelude declares it too");

/// As in LaunchParameters.
constexpr const char* launch_parameters = R"(
    const double* __restrict__ state, const double* __restrict__ state_ghosts, int state_size,
    const double* __restrict__ direction, const double* __restrict__ direction_ghosts, int direction_size,
    double* __restrict__ output, double* __restrict__ sums_for_others,
    double* __restrict__ all_stored, const int* __restrict__ list,
    const int* __restrict__ integers, const double* __restrict__ reals, int count, int stored_rows,
    int varied_parameter, double time, double weight_0, double weight_1, double weight_2, double weight_3)";

constexpr const char* start_of_body = R"(
  extern __shared__ double shared_of_block[];
  const int lane = threadIdx.x % 32, t = lane % crew, seat = threadIdx.x / 32 * (32 / crew) + lane / crew;
  const int slot = blockIdx.x * block_cells + seat, repetition = blockIdx.y;
  if (lane >= 32 / crew * crew || slot >= count) return;
  const int cell = list != nullptr ? load(list + slot) : slot;
  double* const shared = shared_of_block + seat * shared_per_cell;
  double* const stored = all_stored + (Size(slot / lanes) * stored_rows * lanes + slot % lanes);
)";

/// Each atomic addition to a matrix has a branch around it, and NVRTC's time grows about as the cube of their number:
/// 800 take a minute if they are inlined, and two seconds as calls.
const char* inlining_of_insert(const CrewProgram& program) {
  constexpr std::size_t most_inlined = 256;
  return program.effects.size() <= most_inlined ? "inline" : "__noinline__";
}

/// Numbers become parameters, which cost a GPU no more. So one compiled kernel serves a whole scan of a deck's values.
class Printer {
 public:
  Printer(const CrewProgram& program, GeneratedKernel& kernel)
      : tape_(program.tape), kernel_(kernel), names_(tape_.size()) {
    for (const TimedNode& timed : kernel.timed_nodes) {
      for (std::size_t k = timed.trace->constants().size(); k > 0; --k)
        parameters_ += text(", double timed_", inputs_++);
    }
  }

  const std::string& parameters() const { return parameters_; }

  const std::string& name(int number) {
    std::string& name = names_[number];
    if (!name.empty()) return name;
    const Tape::Entry& entry = tape_[number];
    if (entry.operation == Operation::input) return name = text("timed_", entry.bits);
    if (!is_literal(entry)) return name = "v" + std::to_string(values_++);
    if (entry.operation == Operation::constant && is_printed(entry.number())) return name = literal(entry.number());
    name = text("p", kernel_.parameters.size());
    parameters_ += ", " + (entry.operation == Operation::constant ? "double" : entry.text) + " " + name;
    kernel_.parameters.push_back(entry.bits);
    return name;
  }

  std::string expression(const Tape::Entry& entry) {
    const std::string pattern = entry.operation == Operation::code ? entry.text : code_of(entry.operation);
    std::string result;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] == '$') {
        result += name(entry.operands.at(pattern[++i] - '0'));
      } else {
        result += pattern[i];
      }
    }
    return result;
  }

 private:
  /// A kernel's parameters may take 4 kB.
  bool is_printed(double number) const {
    constexpr std::size_t most_parameters = 350;
    const bool is_plain = number == 0 || std::abs(number) == 0.5 || std::abs(number) == 1 || std::abs(number) == 2;
    return is_plain || (std::isfinite(number) && kernel_.parameters.size() + inputs_ > most_parameters);
  }

  static std::string literal(double number) { return text("(", std::hexfloat, number, ")"); }

  const Tape& tape_;
  GeneratedKernel& kernel_;
  std::vector<std::string> names_;
  std::string parameters_;
  int inputs_ = 0, values_ = 0;
};

}  // namespace

void print(CrewProgram& program, const Schedule& schedule, const SharedMemory& shared, GeneratedKernel& kernel) {
  Printer printer(program, kernel);
  std::string body;
  for (std::size_t i = 0; i < schedule.items.size(); ++i) {
    const auto [is_effect, number] = schedule.items[i];
    if (is_effect) {
      body += "  " + printer.expression(program.effects[number].statement) + ";\n";
      continue;
    }
    const Tape::Entry& entry = program.tape[number];
    if (shared.waiting_loads.count(i) > 0) body += "  __syncwarp();\n";
    if (!is_literal(entry)) {
      body += "  const auto " + printer.name(number) + " = ";
      body += entry.operation == Operation::exchange
                  ? "*(shared + " + program.tables.integer(shared.addresses_of(program.exchanges[entry.bits])) + ")"
                  : printer.expression(entry);
      body += ";\n";
    }
    if (shared.waiting_stores.count(i) > 0) body += "  __syncwarp();\n";
    if (const auto address = shared.addresses.find(number); address != shared.addresses.end())
      body += "  shared[t + " + std::to_string(address->second) + "] = " + printer.name(number) + ";\n";
  }
  kernel.source = text("constexpr int crew = ", program.crew, ", block_cells = ", kernel.block_cells,
                       ", shared_per_cell = ", shared.numbers_per_cell, ", lanes = ", lanes,
                       ";\nconstexpr int flag_bits = ", Dof::flag_bits, ", negated = ", Dof::negated,
                       ", dirichlet = ", Dof::dirichlet, ", home = ", Dof::home,
                       ";\nconstexpr unsigned nowhere = ", step::MatrixPlace::nowhere, "U;\n#define INSERT_INLINING ",
                       inlining_of_insert(program), "\n", kernel_prelude,
                       "\nextern \"C\" __global__ void __launch_bounds__(", kernel.block_threads, ") ", kernel.name,
                       "(", launch_parameters, printer.parameters(), ") {", start_of_body, body, "}\n");
  kernel.integers = program.tables.integers();
  kernel.reals = program.tables.reals();
}

}  // namespace larmor
