#include "assembly/plan/point_formulas.hpp"

namespace larmor {

void PointRows::write(int row, int stride, const Vec<Traced>& vector) {
  write(row, vector.x);
  write(row + stride, vector.y);
  write(row + 2 * stride, vector.z);
}

Vec<Traced> PointRows::column(const step::Metric& metric, int first_entry) {
  const auto entry = [&](int i) { return (*this)[metric.entry(first_entry + i)]; };
  return {entry(0), entry(1), entry(2)};
}

Vec<Traced> PointRows::covector(const step::Metric& metric, const Vec<double>& v) {
  return v.x * column(metric, 0) + v.y * column(metric, 3) + v.z * column(metric, 6);
}

std::vector<PortRows> rows_of_components(const NodeStep& s) {
  std::vector<PortRows> components;
  for (std::size_t p = 0; p < s.slots.size(); ++p) {
    for (int row = 0; row < s.node.ports[p].width * s.call.points; row += s.call.points)
      components.push_back({s.node.ports[p].role, {s.slots[p].value + row, s.slots[p].tangent + row}});
  }
  return components;
}

void trace_step(const NodeStep& s, const std::function<std::vector<TracedDual>(std::vector<TracedDual>)>& replay,
                const Traced& weight, PointRows& at) {
  const std::vector<PortRows> components = rows_of_components(s);
  std::vector<TracedDual> duals(components.size());
  for (std::size_t k = 0; k < duals.size(); ++k) {
    const auto& [role, rows] = components[k];
    if (role == Role::read) duals[k] = {at.read(rows.value), s.differentiated ? at.read(rows.tangent) : 0.0};
  }
  duals = replay(std::move(duals));
  for (std::size_t k = 0; k < duals.size(); ++k) {
    const Role role = components[k].role;
    const auto put = [&](int row, const Traced& x) {
      at.write(row, role == Role::define ? x : at.read(row) + (role == Role::sum ? x : weight * x));
    };
    if (role == Role::read) continue;
    if (!s.differentiated || role < Role::source) put(components[k].rows.value, duals[k].value);
    if (s.differentiated) put(components[k].rows.tangent, duals[k].tangent);
  }
}

void trace_step(const step::Scale& s, PointRows& at) {
  const Traced by = s.divides ? 1.0 / at[s.factor] : at[s.factor];
  for (int row = s.row; row < s.row + s.components * s.points; row += s.points) at.write(row, at.read(row) * by);
}

void trace_step(const step::Transform& s, PointRows& at) {
  const auto line = [&](int i) {
    const auto entry = [&](int j) {
      return at[{s.matrix.row + i * s.row_stride + j * s.column_stride, s.matrix.stride}];
    };
    return Vec<Traced>{entry(0), entry(1), entry(2)};
  };
  const Vec<Vec<Traced>> matrix{line(0), line(1), line(2)};
  const Traced by = s.scales ? at[s.factor] : 1.0;
  for (int row = s.row; row < s.row + 3 * s.vectors * s.points; row += 3 * s.points)
    at.write(row, s.points,
             apply(matrix, by * Vec<Traced>{at.read(row), at.read(row + s.points), at.read(row + 2 * s.points)}));
}

void trace_step(const step::ComputeMetric& s, PointRows& at) {
  const step::Metric& metric = s.metric;
  const auto jacobian = [&](int i, int j) {
    if (i >= s.dimension || j >= s.dimension) return Traced(i == j ? 1 : 0);
    return at.read(s.jacobian_row + (3 * i + j) * metric.points);
  };
  std::array<Vec<Traced>, 3> tangents;
  for (int j = 0; j < 3; ++j) tangents.at(j) = {jacobian(0, j), jacobian(1, j), jacobian(2, j)};
  const Traced determinant = dot(tangents[0], cross(tangents[1], tangents[2]));
  for (int j = 0; j < 3; ++j) {
    at.write(metric.entry(3 * j).row, metric.points,
             cross(tangents.at((j + 1) % 3), tangents.at((j + 2) % 3)) / determinant);
    at.write(metric.entry(9 + 3 * j).row, metric.points, tangents.at(j) / determinant);
  }
  at.write(metric.determinant().row, determinant);
}

void trace_step(const step::CellMeasure& s, PointRows& at) {
  at.write(s.measure, at.entry_of(s.weights) * at.volume(s.metric));
}

void trace_step(const step::PullBack& s, PointRows& at) {
  const auto pulled = [&](Mapping mapping, const Vec<Traced>& v) -> Vec<Traced> {
    if (mapping == Mapping::identity) return v;
    if (mapping == Mapping::density) return v / at[s.metric.density_divisor()];
    const int first = mapping == Mapping::covariant ? 0 : 9;
    const auto along = [&](int j) { return dot(v, at.column(s.metric, first + 3 * j)); };
    return {along(0), along(1), along(2)};
  };
  const auto line = [&](int i) {
    const auto entry = [&](int j) { return s.stored_rows[i][j] < 0 ? 0.0 : at.stored(s.stored_rows[i][j]); };
    return pulled(s.trial.mapping, {entry(0), entry(1), entry(2)});
  };
  const Vec<Vec<Traced>> block = transpose(at.read(s.measure) * Vec<Vec<Traced>>{line(0), line(1), line(2)});
  const std::array columns{block.x, block.y, block.z};
  for (int j = 0; j < s.trial.width(); ++j) {
    const Vec<Traced> column = pulled(s.test.mapping, columns.at(j));
    const int row = s.row + j * s.points;
    s.test.width() == 3 ? at.write(row, s.trial.width() * s.points, column) : at.write(row, column.x);
  }
}

void trace_step(const step::Store& s, PointRows& at) {
  for (const step::Store::Move* move = s.moves; move != s.moves + s.count; ++move)
    at.store(move->stored_row, at.read(move->row));
}

}  // namespace larmor
