#include "assembly/backend/compile.hpp"

#include <map>
#include <stdexcept>

#include "assembly/backend/generated_program.hpp"
#include "assembly/host/specialise.hpp"
#include "assembly/plan/validation.hpp"

namespace larmor {
namespace {

void append(const Bytes& more, Bytes& bytes) { bytes.insert(bytes.end(), more.begin(), more.end()); }

void pad(Bytes& bytes, std::size_t alignment) { bytes.resize((bytes.size() + alignment - 1) / alignment * alignment); }

Bytes with_header(int type, Bytes step) {
  pad(step, alignof(StepHeader));
  const Bytes header = bytes_of(StepHeader{type, static_cast<int>(sizeof(StepHeader) + step.size())});
  step.insert(step.begin(), header.begin(), header.end());
  return step;
}

/// A plan's tables, side by side in one array on the device.
class DeviceTables {
 public:
  explicit DeviceTables(const std::vector<Plan::Table>& tables) {
    Bytes all;
    for (const Plan::Table& table : tables) {
      pad(all, alignof(step::Contract::Line));
      offsets_[table.data] = all.size();
      const auto* first = static_cast<const unsigned char*>(table.data);
      all.insert(all.end(), first, first + table.bytes);
    }
    bytes_ = to_device("tables", all);
  }

  const DeviceArray<unsigned char>& bytes() const { return bytes_; }

  template <class Step>
  void point_to_device(Step& /*step without tables*/) const {}
  void point_to_device(step::Contract& s) const { move(s.matrix, s.lines); }
  void point_to_device(step::GatherL2& s) const { move(s.places); }
  void point_to_device(step::ScatterL2& s) const { move(s.places); }
  void point_to_device(step::Insert& s) const { move(s.offsets, s.rows); }
  void point_to_device(step::CellMeasure& s) const { move(s.weights); }
  void point_to_device(step::FaceMeasure& s) const { move(s.weights); }
  void point_to_device(step::InverseWidth& s) const { move(s.covectors); }
  void point_to_device(step::Store& s) const { move(s.moves); }
  void point_to_device(step::Multiply& s) const { move(s.sums, s.entries); }

 private:
  template <class... Types>
  void move(const Types*&... pointers) const {
    ((pointers = reinterpret_cast<const Types*>(bytes_.data() + offsets_.at(pointers))), ...);
  }

  std::map<const void*, std::size_t> offsets_;
  DeviceArray<unsigned char> bytes_;
};

bool specialises() {
  const KernelStore* store = KernelStore::current().get();
  return !on_gpu && (store != nullptr ? store->choice : choice_of_environment()) != KernelChoice::interpreted;
}

ProgramSteps steps_of(const Plan& plan) {
  if (specialises()) return specialise(plan);
  ProgramSteps plain{{}, plan.passing_rows};
  for (const Plan::Step& step : plan.steps) plain.steps.emplace_back(step.action);
  return plain;
}

}  // namespace

bool programs_run_in_order() { return specialises() && ExecutionSpace().concurrency() == 1 && !KernelStore::current(); }

Program compile(const Plan& plan, KernelPtr kernel, const std::optional<OwnedStep>& first_step) {
  Program program{"larmor::" + plan.label, std::move(kernel)};
  program.stored_rows = validate(plan);
  program.lasting_rows = plan.lasting_rows;
  ProgramSteps chosen = steps_of(plan);
  if (first_step) chosen.steps.insert(chosen.steps.begin(), *first_step);
  program.passing_rows = chosen.passing_rows;
  program.repetitions = plan.repetitions;
  program.kept = plan.arrays;
  const DeviceTables tables(plan.tables);
  program.tables = tables.bytes();

  // From the last step back, since one that skips must know how long those after it are.
  std::vector<Bytes> steps(chosen.steps.size());
  for (std::size_t number = steps.size(); number-- > 0;) {
    if (const auto* own = std::get_if<OwnedStep>(&chosen.steps[number])) {
      program.kept.push_back(own->owner);
      steps[number] = with_header(StepHeader::host_step, bytes_of(own->step));
      continue;
    }
    const auto& action = std::get<Plan::Action>(chosen.steps[number]);
    const auto encode = [&](const auto& planned) {
      using Step = std::decay_t<decltype(planned)>;
      if constexpr (std::is_same_v<Step, NodeStep>) {
        program.kept.push_back(std::make_shared<decltype(Node::bind)>(planned.node.bind));
        Bytes bytes = bytes_of(planned.call);
        append(planned.node.bind(planned.slots), bytes);
        return with_header(program.kernel->step_type(planned.node, planned.differentiated), bytes);
      } else {
        Step step = planned;
        tables.point_to_device(step);
        if constexpr (std::is_same_v<Step, step::SkipCovered>) {
          std::size_t distance = planned.distance > 0 ? with_header(0, bytes_of(step)).size() : 0;
          for (int k = 1; k < planned.distance; ++k) distance += steps[number + k].size();
          step.distance = static_cast<int>(distance);
        }
        return with_header(static_cast<int>(action.index()), bytes_of(step));
      }
    };
    steps[number] = std::visit(encode, action);
  }
  Bytes code;
  for (const Bytes& step : steps) append(step, code);
  program.code = to_device("program", code);
  if (KernelStore::current()) program.generated = std::make_shared<GeneratedProgram>(plan);
  return program;
}

Workset Workset::owned_part(int owned_cells) const {
  const std::vector<int> cells = to_host(list.data(), list.size());
  Workset part = *this;
  part.count = cells.empty()
                   ? std::min(count, owned_cells)
                   : static_cast<int>(std::lower_bound(cells.begin(), cells.end(), owned_cells) - cells.begin());
  return part;
}

void Program::run(const Workset& cells, const Arguments& arguments) const {
  if (cells.count == 0) return;
  if (cells.stored_rows < stored_rows) throw std::logic_error(label + " needs more stored rows than its cells have");
  if (!generated || !generated->run(cells, arguments)) kernel->launch(*this, cells, arguments);
}

}  // namespace larmor
