#include "assembly/monitor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "assembly/dag.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Higher for what is more extreme, and highest for NaN.
double extremeness(double value, Summary summary) {
  return std::isnan(value) ? infinity : summary == Summary::largest ? value : -value;
}

}  // namespace

Monitor::Monitor(const Model& model, LayoutPtr layout, std::vector<Request> requests, const std::optional<Site>& site)
    : layout_(std::move(layout)), requests_(std::move(requests)), cells_{model.domain->mesh.owned_cells} {
  Names names;
  for (const Request& request : requests_) names.push_back(request.first);
  const Dag dag(*layout_, *layout_, Place::cell, model.closures, {}, names);
  Planner planner("monitor", model.kernel, layout_, layout_);
  const Frame frame = planner.frame(site.value_or(model.domain->quadrature), Place::cell);
  const std::vector<int> rows = dag.plan_wanted(planner, frame, dag.plan_inputs(planner, frame, false));
  for (int i = 0; i < static_cast<int>(names.size()); ++i) {
    planner.add(step::Summarise{requests_[i].second, rows[i], frame.points(), frame.measure, i});
  }
  program_ = planner.finish();
  cells_.allocate(static_cast<int>(names.size()));
}

void Monitor::measure(double time, const Array& u) {
  program_.run(cells_, {{layout_->with_ghosts(u, state)}, nullptr, {}, {time}});
  by_cell_ = to_host(cells_.stored.data(), cells_.stored.size());
  const Communicator& comm = layout_->domain()->mesh.comm;
  results_.assign(requests_.size(), 0);
  std::vector<double> extremes(requests_.size(), -infinity);
  for (int i = 0; i < static_cast<int>(requests_.size()); ++i) {
    long double sum = 0;
    for (int cell = 0; cell < cells_.count; ++cell) {
      const double value = in_cell(cell, i);
      sum += value;
      extremes[i] = std::max(extremes[i], extremeness(value, requests_[i].second));
    }
    results_[i] = static_cast<double>(sum);
  }
  comm.sum(results_.data(), results_.size());
  comm.max(extremes);
  for (std::size_t i = 0; i < requests_.size(); ++i) {
    if (requests_[i].second == Summary::integral) continue;
    results_[i] = std::isinf(extremes[i]) ? std::nan("") : extremeness(extremes[i], requests_[i].second);
  }
}

std::size_t Monitor::number(const Request& request) const {
  return std::find(requests_.begin(), requests_.end(), request) - requests_.begin();
}

double Monitor::operator()(const std::string& quantity, Summary summary) const {
  return results_.at(number({quantity, summary}));
}

std::string Monitor::place(const std::string& quantity, Summary summary) const {
  const Mesh& mesh = layout_->domain()->mesh;
  const int row = static_cast<int>(number({quantity, summary}));
  const double most = extremeness((*this)(quantity, summary), summary);
  int cell = 0;
  while (cell < cells_.count && extremeness(in_cell(cell, row), summary) < most) ++cell;
  return mesh.comm.first_of(cell < cells_.count ? cell_place(mesh, cell) : "");
}

}  // namespace larmor
