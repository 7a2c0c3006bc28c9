// What the steps that work at each point by itself do, on traced numbers.
#pragma once

#include "assembly/graph/node_trace.hpp"
#include "assembly/plan/plan.hpp"

namespace larmor {

/// The rows of one point, each named by the row of the first point.
class PointRows {
 public:
  virtual ~PointRows() = default;

  virtual Traced operator[](const step::PointFactor& factor) = 0;
  virtual void write(int row, const Traced& value) = 0;
  virtual Traced stored(int row) = 0;
  virtual void store(int row, const Traced& value) = 0;
  /// Of a table on the host that has a number for each point.
  virtual Traced entry_of(const double* table) = 0;

  Traced read(int row) { return (*this)[{row, 1}]; }
  void write(int row, int stride, const Vec<Traced>& vector);
  Traced volume(const step::Metric& metric) { return abs((*this)[metric.determinant()]); }
  Vec<Traced> column(const step::Metric& metric, int first_entry);
  Vec<Traced> covector(const step::Metric& metric, const Vec<double>& v);
};

struct PortRows {
  Role role;
  Slot rows;
};

std::vector<PortRows> rows_of_components(const NodeStep& s);

/// `replay` takes and gives the components of all ports, as that of a NodeTrace does.
void trace_step(const NodeStep& s, const std::function<std::vector<TracedDual>(std::vector<TracedDual>)>& replay,
                const Traced& weight, PointRows& at);
void trace_step(const step::Scale& s, PointRows& at);
void trace_step(const step::Transform& s, PointRows& at);
/// All but what depends on the mean of det J.
void trace_step(const step::ComputeMetric& s, PointRows& at);
void trace_step(const step::CellMeasure& s, PointRows& at);
void trace_step(const step::PullBack& s, PointRows& at);
void trace_step(const step::Store& s, PointRows& at);

}  // namespace larmor
