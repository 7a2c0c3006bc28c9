// The steps that work at each point by itself.

#include "assembly/generator/lowering.hpp"

namespace larmor {
namespace {

struct PortRows {
  Role role;
  Slot rows;
};

std::vector<PortRows> rows_of_components(const NodeStep& s) {
  std::vector<PortRows> components;
  for (std::size_t p = 0; p < s.slots.size(); ++p) {
    for (int row = 0; row < s.node.ports[p].width * s.call.points; row += s.call.points)
      components.push_back({s.node.ports[p].role, {s.slots[p].value + row, s.slots[p].tangent + row}});
  }
  return components;
}

}  // namespace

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
  const std::vector<PortRows> components = rows_of_components(s);
  const Traced weight = tape_.code("weight_" + std::to_string(static_cast<int>(s.call.weighing)));
  for_points(s.call.points, [&](const Points& at) {
    std::vector<TracedDual> duals(components.size());
    for (std::size_t k = 0; k < duals.size(); ++k) {
      const auto& [role, rows] = components[k];
      if (role == Role::read) duals[k] = {at[rows.value], s.differentiated ? at[rows.tangent] : 0.0};
    }
    duals = traces.trace->replay(tape_, duals, context_, traces.constants);
    for (std::size_t k = 0; k < duals.size(); ++k) {
      const Role role = components[k].role;
      const auto put = [&](int row, const Traced& x) {
        at.set(row, role == Role::define ? x : at[row] + (role == Role::sum ? x : weight * x));
      };
      if (role == Role::read) continue;
      if (!s.differentiated || role < Role::source) put(components[k].rows.value, duals[k].value);
      if (s.differentiated) put(components[k].rows.tangent, duals[k].tangent);
    }
  });
}

void Lowering::lower(const step::Scale& s) {
  for_points(s.points, [&](const Points& at) {
    const Traced by = s.divides ? 1.0 / at[s.factor] : at[s.factor];
    for (int row = s.row; row < s.row + s.components * s.points; row += s.points) at.set(row, at[row] * by);
  });
}

void Lowering::lower(const step::Transform& s) {
  for_points(s.points, [&](const Points& at) {
    const auto line = [&](int i) {
      const auto entry = [&](int j) {
        return at[step::PointFactor{s.matrix.row + i * s.row_stride + j * s.column_stride, s.matrix.stride}];
      };
      return Vec<Traced>{entry(0), entry(1), entry(2)};
    };
    const Vec<Vec<Traced>> matrix{line(0), line(1), line(2)};
    const Traced by = s.scales ? at[s.factor] : 1.0;
    for (int row = s.row; row < s.row + 3 * s.vectors * s.points; row += 3 * s.points)
      at.set(row, s.points, apply(matrix, by * Vec<Traced>{at[row], at[row + s.points], at[row + 2 * s.points]}));
  });
}

void Lowering::lower(const step::ComputeMetric& s) {
  const step::Metric& metric = s.metric;
  for_points(metric.points, [&](const Points& at) {
    const auto jacobian = [&](int i, int j) {
      if (i >= s.dimension || j >= s.dimension) return Traced(i == j ? 1 : 0);
      return at[s.jacobian_row + (3 * i + j) * metric.points];
    };
    std::array<Vec<Traced>, 3> tangents;
    for (int j = 0; j < 3; ++j) tangents.at(j) = {jacobian(0, j), jacobian(1, j), jacobian(2, j)};
    const Traced determinant = dot(tangents[0], cross(tangents[1], tangents[2]));
    for (int j = 0; j < 3; ++j) {
      at.set(metric.entry(3 * j).row, metric.points,
             cross(tangents.at((j + 1) % 3), tangents.at((j + 2) % 3)) / determinant);
      at.set(metric.entry(9 + 3 * j).row, metric.points, tangents.at(j) / determinant);
    }
    at.set(metric.determinant().row, determinant);
  });
  if (metric.mean_row < 0) return;
  const Traced mean = tape_.code("load($0 + cell)", {tape_.address("const double", s.mean_determinants)});
  program_.fill(metric.mean_row, 1, mean);
  if (s.dimension == 2) program_.fill(metric.entry(17).row, metric.points, 1.0 / mean);
}

void Lowering::lower(const step::CellMeasure& s) {
  for_points(s.points, [&](const Points& at) {
    at.set(s.measure, program_.coefficients(s.weights, at.numbers) * at.volume(s.metric));
  });
}

void Lowering::lower(const step::FaceMeasure& s) {
  const Traced counts = s.links == nullptr ? 1.0 : choose(link(s.links, s.face, s.faces, "interior"), 1, 0);
  for_points(s.points, [&](const Points& at) {
    const Vec<Traced> gradient = at.covector(s.metric, s.outward);
    const Traced length = sqrt(dot(gradient, gradient));
    at.set(s.measure, program_.coefficients(s.weights, at.numbers) * (counts * length * at.volume(s.metric)));
    at.set(s.normal, s.points, gradient / length);
  });
}

void Lowering::lower(const step::InverseWidth& s) {
  for_points(s.points, [&](const Points& at) {
    Traced sum;
    for (int i = 0; i < s.count; ++i) {
      const Vec<Traced> gradient = at.covector(s.metric, s.covectors[i]);
      sum += sqrt(dot(gradient, gradient));
    }
    at.set(s.row, sum);
  });
}

void Lowering::lower(const step::Multiply& s) {
  for_points(s.points, [&](const Points& at) {
    for (const step::Multiply::Sum* sum = s.sums; sum != s.sums + s.count; ++sum) {
      Traced total;
      for (int e = sum->first; e < sum->end; ++e)
        total += stored(at.numbers + s.entries[e].stored_row) * at[s.entries[e].from];
      at.set(sum->to, total);
    }
  });
}

void Lowering::lower(const step::PullBack& s) {
  for_points(s.points, [&](const Points& at) {
    const auto pulled = [&](Mapping mapping, const Vec<Traced>& v) -> Vec<Traced> {
      if (mapping == Mapping::identity) return v;
      if (mapping == Mapping::density) return v / at[s.metric.density_divisor()];
      const int first = mapping == Mapping::covariant ? 0 : 9;
      const auto along = [&](int j) { return dot(v, at.column(s.metric, first + 3 * j)); };
      return {along(0), along(1), along(2)};
    };
    const auto line = [&](int i) {
      const auto entry = [&](int j) {
        return s.stored_rows[i][j] < 0 ? 0.0 : stored(at.numbers + s.stored_rows[i][j]);
      };
      return pulled(s.trial.mapping, {entry(0), entry(1), entry(2)});
    };
    const Vec<Vec<Traced>> block = transpose(at[s.measure] * Vec<Vec<Traced>>{line(0), line(1), line(2)});
    const std::array columns{block.x, block.y, block.z};
    for (int j = 0; j < s.trial.width(); ++j) {
      const Vec<Traced> column = pulled(s.test.mapping, columns.at(j));
      const int row = s.row + j * s.points;
      s.test.width() == 3 ? at.set(row, s.trial.width() * s.points, column) : at.set(row, column.x);
    }
  });
}

}  // namespace larmor
