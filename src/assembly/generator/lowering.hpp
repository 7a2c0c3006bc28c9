#pragma once

#include "assembly/generator/crew_program.hpp"
#include "assembly/plan/point_formulas.hpp"

namespace larmor {

/// A node that reads the time, and its trace at the last time. The constants of that are inputs of the kernel.
struct TimedNode {
  Node node;
  std::shared_ptr<const NodeTrace> trace;
};

/// Writes the steps of a plan into a CrewProgram. There is a function for each type, which does what its own
/// `operator()` does in the interpreter.
class Lowering {
 public:
  /// Throws an Untraceable.
  Lowering(const Plan& plan, double time, CrewProgram& program);

  /// In the order of their inputs.
  const std::vector<TimedNode>& timed_nodes() const { return timed_nodes_; }

 private:
  /// One wave of the points of a step.
  struct Points final : PointRows {
    Lowering& lowering;
    PerThread numbers;

    Points(Lowering& owner, PerThread wave) : lowering(owner), numbers(std::move(wave)) {}

    using PointRows::write;
    Traced operator[](const step::PointFactor& f) override {
      return lowering.program_.read(numbers * f.stride + f.row);
    }
    void write(int row, const Traced& value) override { lowering.program_.write(numbers + row, value); }
    Traced stored(int row) override { return lowering.stored(numbers + row); }
    void store(int row, const Traced& value) override { lowering.store(numbers + row, value); }
    Traced entry_of(const double* table) override { return lowering.program_.coefficients(table, numbers); }
  };
  struct Traces {
    std::shared_ptr<const NodeTrace> trace;
    std::vector<Traced> constants{};
  };
  /// The cell whose unknowns or nodes a step reads, and how that is turned.
  struct Neighbour {
    Traced cell;
    std::optional<Traced> order{};
  };

  void for_points(int points, const std::function<void(Points&)>& body);
  void start_phase();

  /// For the steps that have a `trace_step` and nothing more.
  template <class Step>
  void lower(const Step& s) {
    for_points(s.points, [&](Points& at) { trace_step(s, at); });
  }

  // lower_points.cpp
  void lower(const NodeStep& s);
  const Traces& traces_of(const Node& node);
  bool supply_from_sources(const NodeStep& s, const NodeTrace& trace);
  void lower(const step::Fill& s) { program_.fill(s.row, s.rows, s.value); }
  void lower(const step::ComputeMetric& s);
  void lower(const step::FaceMeasure& s);
  void lower(const step::InverseWidth& s);
  void lower(const step::Multiply& s);

  // lower_sums.cpp
  void lower(const Contraction& c);
  void contract_by_lines(const Contraction& c);
  void contract_by_entries(const Contraction& c);
  void lower(const step::Summarise& s);
  void lower(const step::Resample& s);

  // lower_memory.cpp
  Traced link(const FaceLink* links, int face, int faces, const std::string& member);
  Neighbour neighbour(const FaceLink* links, int face, int faces, const int* node_orders, int nodes);
  Traced load_nodal(const Traced& pointer, const Neighbour& cell, const PerThread& nodes, int stride, int offset);
  Traced unknowns(Input input, const FieldIndices& indices, const Traced& coefficient);
  Traced stored(const PerThread& rows);
  void store(const PerThread& rows, const Traced& value);
  void lower(const step::Gather& s);
  void lower(const step::GatherL2& s);
  void lower(const step::GatherCoordinates& s);
  void lower(const step::GatherRegion& s);
  void lower(const step::GatherMetric& s);
  void lower(const step::ClearAtBoundary& s);
  void lower(const step::Seed& s);
  void lower(const step::Scatter& s);
  void lower(const step::ScatterL2& s);
  void lower(const step::Insert& s);

  // Each cell finds all its own fluxes.
  void lower(const step::SkipCovered& /*s*/) {}
  void lower(const step::KeepFlux& /*s*/) {}
  void lower(const step::RecallFlux& /*s*/) {}

  const Plan& plan_;
  double time_;
  CrewProgram& program_;
  Tape& tape_;
  NodeTrace::Context context_;
  std::map<const Tracer*, Traces> traces_;
  std::vector<TimedNode> timed_nodes_;
  int inputs_ = 0;
  int points_of_phase_ = 0;
};

}  // namespace larmor
