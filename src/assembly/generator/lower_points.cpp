// The steps that work at each point by itself.

#include "assembly/generator/lowering.hpp"

namespace larmor {

const Lowering::Traces& Lowering::traces_of(const Node& node) {
  Traces& traces = traces_[node.tracer.get()];
  if (traces.trace) return traces;
  traces.trace = std::make_shared<const NodeTrace>(node, time_);
  if (traces.trace->has_read_time()) {
    timed_nodes_.push_back({node, traces.trace});
    traces.constants.resize(traces.trace->constants().size());
    for (Traced& constant : traces.constants) constant = tape_.input(inputs_++);
  }
  return traces;
}

/// A small closure of a cell's coefficients, such as the pressure, is found by each thread that wants it.
bool Lowering::supply_from_sources(const NodeStep& s, const NodeTrace& trace) {
  constexpr int most_entries = 48;
  if (trace.size() > most_entries || trace.has_read_time()) return false;
  const std::vector<PortRows> components = rows_of_components(s);
  std::vector<std::optional<CrewProgram::Source>> values, tangents;
  for (const auto& [role, rows] : components) {
    if (role > Role::define) return false;
    const bool is_read = role == Role::read;
    values.push_back(is_read ? program_.cheap_source(rows.value, s.call.points) : std::nullopt);
    tangents.push_back(is_read && s.differentiated ? program_.cheap_source(rows.tangent, s.call.points) : std::nullopt);
    if (is_read && (!values.back() || (s.differentiated && !tangents.back()))) return false;
  }
  const auto results = [this, values, tangents, &trace](const PerThread& points) {
    std::vector<TracedDual> duals(values.size());
    for (std::size_t k = 0; k < duals.size(); ++k) {
      if (values[k]) duals[k].value = values[k].value()(points);
      if (tangents[k]) duals[k].tangent = tangents[k].value()(points);
    }
    return trace.replay(tape_, duals, context_);
  };
  for (std::size_t k = 0; k < components.size(); ++k) {
    const auto& [role, rows] = components[k];
    if (role != Role::define) continue;
    program_.supply(
        rows.value, s.call.points, [=](const PerThread& points) { return results(points)[k].value; }, false);
    if (!s.differentiated) continue;
    program_.supply(
        rows.tangent, s.call.points, [=](const PerThread& points) { return results(points)[k].tangent; }, false);
  }
  return true;
}

void Lowering::lower(const NodeStep& s) {
  const Traces& traces = traces_of(s.node);
  if (supply_from_sources(s, *traces.trace)) return;
  const auto replay = [&](std::vector<TracedDual> duals) {
    return traces.trace->replay(tape_, std::move(duals), context_, traces.constants);
  };
  const Traced weight = tape_.code("weight_" + std::to_string(static_cast<int>(s.call.weighing)));
  for_points(s.call.points, [&](Points& at) { trace_step(s, replay, weight, at); });
}

void Lowering::lower(const step::ComputeMetric& s) {
  const step::Metric& metric = s.metric;
  for_points(metric.points, [&](Points& at) { trace_step(s, at); });
  if (metric.mean_row < 0) return;
  const Traced mean = tape_.code("load($0 + cell)", {tape_.address("const double", s.mean_determinants)});
  program_.fill(metric.mean_row, 1, mean);
  if (s.dimension == 2) program_.fill(metric.entry(17).row, metric.points, 1.0 / mean);
}

void Lowering::lower(const step::FaceMeasure& s) {
  const Traced counts = s.links == nullptr ? 1.0 : choose(link(s.links, s.face, s.faces, "interior"), 1, 0);
  for_points(s.points, [&](Points& at) {
    const Vec<Traced> gradient = at.covector(s.metric, s.outward);
    const Traced length = sqrt(dot(gradient, gradient));
    at.write(s.measure, at.entry_of(s.weights) * (counts * length * at.volume(s.metric)));
    at.write(s.normal, s.points, gradient / length);
  });
}

void Lowering::lower(const step::InverseWidth& s) {
  for_points(s.points, [&](Points& at) {
    Traced sum;
    for (int i = 0; i < s.count; ++i) {
      const Vec<Traced> gradient = at.covector(s.metric, s.covectors[i]);
      sum += sqrt(dot(gradient, gradient));
    }
    at.write(s.row, sum);
  });
}

void Lowering::lower(const step::Multiply& s) {
  for_points(s.points, [&](Points& at) {
    for (const step::Multiply::Sum* sum = s.sums; sum != s.sums + s.count; ++sum) {
      Traced total;
      for (int e = sum->first; e < sum->end; ++e)
        total += at.stored(s.entries[e].stored_row) * at.read(s.entries[e].from);
      at.write(sum->to, total);
    }
  });
}

}  // namespace larmor
