#include "app/time_scales.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace larmor {
namespace {

/// Evaluates a graph along the time axis. Variables other than t and the parameters are 1.
class Timeline {
 public:
  Timeline(const ExpressionGraph& graph, int time, const std::vector<Given<double>>& parameters, double end)
      : graph_(graph), time_(time), values_(graph.size(), 1.0), end_(end) {
    for (const auto& parameter : parameters) {
      if (const auto vertex = graph.find(parameter.name)) values_[*vertex] = parameter.value;
    }
  }

  /// Of the sines and cosines among the vertices.
  double shortest_period(const std::vector<int>& vertices) {
    constexpr int samples = 64;
    std::vector<int> phases;
    for (const int vertex : vertices) {
      if (graph_[vertex].op == Op::sin || graph_[vertex].op == Op::cos) phases.push_back(graph_[vertex].operands[0]);
    }
    const std::vector<int> cone = graph_.cone(phases);
    const double lag = 1e-7 * end_;
    double frequency = 0;
    for (int k = 0; k < samples; ++k) {
      const double time = end_ * (k + 0.618) / samples;  // Off the round times at which a phase may jump.
      const std::vector<double> before = evaluate(cone, time);
      evaluate(cone, time + lag);
      for (const int phase : phases) frequency = std::fmax(frequency, std::abs(values_[phase] - before[phase]) / lag);
    }
    return 2 * M_PI / frequency;
  }

  /// For each vertex, the times at which its `gap` changes sign between two of the given ones, which rise.
  std::map<int, std::vector<double>> crossings(const std::vector<int>& vertices, const std::vector<double>& times) {
    const std::vector<int> whole = graph_.cone(vertices);
    std::map<int, std::vector<double>> found;
    std::vector<bool> was_positive(vertices.size());
    std::vector<std::pair<int, std::size_t>> brackets;
    for (std::size_t k = 0; k < times.size(); ++k) {
      evaluate(whole, times[k]);
      for (std::size_t v = 0; v < vertices.size(); ++v) {
        const bool is_positive = gap(vertices[v]) > 0;
        if (k > 0 && is_positive != was_positive[v]) brackets.emplace_back(vertices[v], k);
        was_positive[v] = is_positive;
      }
    }
    for (const auto& [vertex, k] : brackets) {
      const std::vector<int> cone = graph_.cone({vertex});
      const auto gap_at = [&, of = vertex](double time) {
        evaluate(cone, time);
        return gap(of);
      };
      const auto [low, high] = bisect(times[k - 1], times[k], [&](double time) { return gap_at(time) > 0; });
      found[vertex].push_back(std::abs(gap_at(low)) < std::abs(gap_at(high)) ? low : high);
    }
    return found;
  }

 private:
  const std::vector<double>& evaluate(const std::vector<int>& cone, double time) {
    values_[time_] = time;
    graph_.evaluate(cone, values_);
    return values_;
  }

  /// The difference of a comparison's sides, or a function's argument.
  double gap(int vertex) const {
    const auto [a, b, c] = graph_[vertex].operands;
    return values_[a] - (compares(graph_[vertex].op) ? values_[b] : 0);
  }

  const ExpressionGraph& graph_;
  int time_;
  std::vector<double> values_;
  double end_;
};

std::vector<double> scan_times(double end, double period) {
  const int count = static_cast<int>(std::clamp(16 * end / period, 4096.0, 4e6));
  std::vector<double> times(count + 1);
  for (int k = 0; k <= count; ++k) times[k] = end * k / count;
  return times;
}

void sort_times(std::vector<double>& times) {
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
}

}  // namespace

void find_time_scales(const ExpressionGraph& graph, const std::vector<int>& of_equations,
                      const std::vector<int>& of_output, const std::vector<Given<double>>& parameters,
                      TimeSettings& time) {
  constexpr double steps_in_run = 200;
  constexpr double steps_in_period = 16;
  constexpr std::size_t most_peaks = 16;
  sort_times(time.breakpoints);
  const std::optional<int> t = graph.find("t");
  if (!t || time.is_steady) return;
  const std::vector<bool> reads_time = graph.reading([](const std::string& name) { return name == "t"; });
  const std::vector<bool> reads_more = graph.reading([&](const std::string& name) {
    return name != "t" && std::none_of(parameters.begin(), parameters.end(), [&](const auto& p) { return p.name == name; });
  });
  Timeline timeline(graph, *t, parameters, time.end);

  const std::vector<int> equations = graph.cone(of_equations);
  time.drives_equations = std::binary_search(equations.begin(), equations.end(), *t);
  if (time.drives_equations && !time.step && !time.longest) {
    // Error control sees an oscillation by itself.
    const double period = time.cfl ? timeline.shortest_period(equations) : std::numeric_limits<double>::infinity();
    time.longest = std::min(time.end / steps_in_run, period / steps_in_period);
  }

  // A pulse of any width peaks where the argument of a square, an abs or a step function is 0.
  std::vector<int> roots = of_equations;
  roots.insert(roots.end(), of_output.begin(), of_output.end());
  std::vector<int> watched;
  for (const int vertex : graph.cone(roots)) {
    const Op op = graph[vertex].op;
    const bool may_peak = op == Op::square || op == Op::abs || op == Op::tanh || op == Op::erf || op == Op::cosh;
    if (reads_time[vertex] && !reads_more[vertex] && (compares(op) || may_peak)) watched.push_back(vertex);
  }
  if (watched.empty()) return;
  std::vector<double> times = scan_times(time.end, timeline.shortest_period(graph.cone(watched)));
  // What is found first makes the second scan meet a window such as abs(t - a) < w.
  for (const auto& entry : timeline.crossings(watched, times))
    times.insert(times.end(), entry.second.begin(), entry.second.end());
  sort_times(times);
  for (const auto& [vertex, found] : timeline.crossings(watched, times)) {
    const bool is_pulse = !time.step && found.size() <= most_peaks &&
                          std::binary_search(equations.begin(), equations.end(), vertex);
    if (compares(graph[vertex].op) || is_pulse) time.breakpoints.insert(time.breakpoints.end(), found.begin(), found.end());
  }
  sort_times(time.breakpoints);
}

}  // namespace larmor
