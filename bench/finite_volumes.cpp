// The problem of decks/tube.yaml by the usual method of five-moment codes, written for this one case: finite volumes of
// second order at the Courant limit of light, and Strang splitting with the trapezoidal rule for the sources.
// The arguments are the number of cells and the speed of light.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "larmor/detail/core/vec.hpp"
#include "program.hpp"

namespace larmor::benchmarks {
namespace {

constexpr double gas_gamma = 5.0 / 3;
constexpr double tube_length = 2, end_time = 10, field_along = 0.0075;

/// Density, three components of velocity or momentum, and pressure or energy.
using Gas = std::array<double, 5>;

double limited(double behind, double ahead) {
  if (behind * ahead <= 0) return 0;
  return std::copysign(std::min({2 * std::abs(behind), 2 * std::abs(ahead), std::abs(behind + ahead) / 2}), ahead);
}

Gas conserved(const Gas& w) {
  return {w[0], w[0] * w[1], w[0] * w[2], w[0] * w[3],
          w[4] / (gas_gamma - 1) + w[0] * (w[1] * w[1] + w[2] * w[2] + w[3] * w[3]) / 2};
}

Gas primitive(const Gas& u) {
  const double volume = 1 / u[0];
  return {u[0], u[1] * volume, u[2] * volume, u[3] * volume,
          (gas_gamma - 1) * (u[4] - volume * (u[1] * u[1] + u[2] * u[2] + u[3] * u[3]) / 2)};
}

Gas hllc_flux(const Gas& left, const Gas& right) {
  const double sound = std::sqrt(gas_gamma * std::max(left[4] / left[0], right[4] / right[0]));
  const double lowest = std::min(left[1], right[1]) - sound, highest = std::max(left[1], right[1]) + sound;
  const double from_left = left[0] * (lowest - left[1]), from_right = right[0] * (highest - right[1]);
  const double contact = (right[4] - left[4] + from_left * left[1] - from_right * right[1]) / (from_left - from_right);
  const Gas& w = contact > 0 ? left : right;
  const double edge = contact > 0 ? lowest : highest;
  const Gas u = conserved(w);
  Gas flux{u[1], u[1] * w[1] + w[4], u[2] * w[1], u[3] * w[1], (u[4] + w[4]) * w[1]};
  if (edge * contact > 0) return flux;
  const double swept = w[0] * (edge - w[1]);
  const Gas star{1, contact, w[2], w[3], u[4] / w[0] + (contact - w[1]) * (contact + w[4] / swept)};
  for (std::size_t k = 0; k < flux.size(); ++k) flux[k] += edge * (swept / (edge - contact) * star[k] - u[k]);
  return flux;
}

struct Fluid {
  double charge_over_mass;
  std::vector<Gas> cells;

  /// MUSCL-Hancock with the monotonised central limiter.
  void transport(double dt_over_dx) {
    const std::size_t n = cells.size();
    std::vector<Gas> w(n), lower(n), upper(n);
    std::transform(cells.begin(), cells.end(), w.begin(), primitive);
    for (std::size_t i = 0; i < n; ++i) {
      const Gas &behind = w[i == 0 ? n - 1 : i - 1], &ahead = w[i + 1 == n ? 0 : i + 1];
      Gas d{};
      for (std::size_t k = 0; k < d.size(); ++k) d[k] = limited(w[i][k] - behind[k], ahead[k] - w[i][k]);
      const Gas compression{w[i][0] * d[1], d[4] / w[i][0], 0, 0, gas_gamma * w[i][4] * d[1]};
      for (std::size_t k = 0; k < d.size(); ++k) {
        const double middle = w[i][k] - dt_over_dx / 2 * (w[i][1] * d[k] + compression[k]);
        lower[i][k] = middle - d[k] / 2;
        upper[i][k] = middle + d[k] / 2;
      }
    }
    for (std::size_t i = 0; i < n; ++i) {
      const std::size_t next = i + 1 == n ? 0 : i + 1;
      const Gas flux = hllc_flux(upper[i], lower[next]);
      for (std::size_t k = 0; k < flux.size(); ++k) {
        cells[i][k] -= dt_over_dx * flux[k];
        cells[next][k] += dt_over_dx * flux[k];
      }
    }
  }
};

/// (1 + h b x)^-1 v
Vec<double> turned(const Vec<double>& b, double h, const Vec<double>& v) {
  return (v - h * cross(b, v) + h * h * dot(b, v) * b) / (1 + h * h * dot(b, b));
}

class Tube {
 public:
  Tube(int cells, double light) : light_(light), e_(cells), b_(cells) {
    for (int i = 0; i < cells; ++i) {
      const bool is_dense = std::abs((i + 0.5) * tube_length / cells - 1) < 0.5;
      const double number = is_dense ? 1 : 0.125, pressure = is_dense ? 5e-5 : 5e-6;
      for (Fluid& fluid : fluids_)
        fluid.cells.push_back(conserved({number * 10 / std::abs(fluid.charge_over_mass), 0, 0, 0, pressure}));
      b_[i] = {field_along, 0, is_dense ? 0.01 : -0.01};
    }
  }

  /// Light moves by just one cell in a step, so its transport is exact.
  void run() {
    const double dt = tube_length / static_cast<double>(e_.size()) / light_;
    const auto steps = std::lround(end_time / dt);
    for (long step = 0; step < steps; ++step) {
      push(step == 0 ? dt / 2 : dt);
      for (Fluid& fluid : fluids_) fluid.transport(1 / light_);
      move_light();
    }
    push(dt / 2);
  }

  std::vector<double> ion_density() const {
    std::vector<double> density;
    for (const Gas& cell : fluids_[1].cells) density.push_back(cell[0]);
    return density;
  }

 private:
  void move_light() {
    const std::size_t n = e_.size();
    const std::vector<Vec<double>> e = e_, b = b_;
    for (std::size_t i = 0; i < n; ++i) {
      const std::size_t behind = i == 0 ? n - 1 : i - 1, ahead = i + 1 == n ? 0 : i + 1;
      const double y_right = e[behind].y + light_ * b[behind].z, y_left = e[ahead].y - light_ * b[ahead].z;
      const double z_right = e[behind].z - light_ * b[behind].y, z_left = e[ahead].z + light_ * b[ahead].y;
      e_[i] = {e[i].x, (y_right + y_left) / 2, (z_right + z_left) / 2};
      b_[i] = {field_along, (z_left - z_right) / (2 * light_), (y_right - y_left) / (2 * light_)};
    }
  }

  /// The momenta and E at the middle of the step follow from one 3 x 3 system for E.
  void push(double dt) {
    const double h = dt / 2, gain = h * light_ * light_;
    for (std::size_t i = 0; i < e_.size(); ++i) {
      Vec<double> known = e_[i];
      std::array<Vec<double>, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
      const auto axes = columns;
      for (const auto& [ratio, cells] : fluids_) {
        const Gas& u = cells[i];
        known = known - gain * ratio * turned(b_[i], h * ratio, {u[1], u[2], u[3]});
        for (std::size_t k = 0; k < axes.size(); ++k)
          columns[k] = columns[k] + gain * h * ratio * ratio * u[0] * turned(b_[i], h * ratio, axes[k]);
      }
      const auto& [x, y, z] = columns;
      const Vec<double> middle =
          Vec<double>{dot(known, cross(y, z)), dot(known, cross(z, x)), dot(known, cross(x, y))} / dot(x, cross(y, z));
      e_[i] = 2.0 * middle - e_[i];
      for (auto& [ratio, cells] : fluids_) {
        Gas& u = cells[i];
        const Vec<double> before{u[1], u[2], u[3]};
        const Vec<double> after = 2.0 * turned(b_[i], h * ratio, before + h * ratio * u[0] * middle) - before;
        u = {u[0], after.x, after.y, after.z, u[4] + (dot(after, after) - dot(before, before)) / (2 * u[0])};
      }
    }
  }

  double light_;
  std::array<Fluid, 2> fluids_{{{-10 * 1836.2, {}}, {10, {}}}};
  std::vector<Vec<double>> e_, b_;
};

}  // namespace
}  // namespace larmor::benchmarks

int main(int argc, char** argv) {
  using namespace larmor::benchmarks;
  return run_program(argc, argv, 1024, [&](int cells, Results& results) {
    Tube tube(cells, argc > 2 ? std::stod(argv[2]) : 1);
    const auto ions = [&] {
      const std::vector<double> density = tube.ion_density();
      return std::accumulate(density.begin(), density.end(), 0.0);
    };
    const double before = ions();
    const Kokkos::Timer clock;
    tube.run();
    require_close("the ions' mass", std::abs(ions() / before - 1));
    results.push_back({{"seconds", clock.seconds()}, {"ion.n", tube.ion_density()}});
  });
}
