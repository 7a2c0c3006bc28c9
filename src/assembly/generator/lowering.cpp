#include "assembly/generator/lowering.hpp"

namespace larmor {

Lowering::Lowering(const Plan& plan, double time, CrewProgram& program)
    : plan_(plan),
      time_(time),
      program_(program),
      tape_(program.tape),
      context_{tape_.code("time"), tape_.code("varied_parameter")} {
  for (const Plan::Step& step : plan.steps) {
    const auto take = [&](const auto& action) {
      if constexpr (std::is_same_v<decltype(action), const step::Contract&>) {
        for (const Contraction& contraction : step.contractions) lower(contraction);
      } else {
        lower(action);
      }
    };
    std::visit(take, step.action);
  }
}

void Lowering::start_phase() {
  program_.phase = {program_.phase.first + 1, 0};
  points_of_phase_ = 0;
}

void Lowering::for_points(int points, const std::function<void(Points&)>& body) {
  if (points != points_of_phase_) start_phase();
  points_of_phase_ = points;
  for (int wave = 0; wave < PerThread::waves(program_.crew, points); ++wave) {
    program_.phase.second = wave;
    Points at(*this, PerThread::wave(program_.crew, points, wave));
    body(at);
  }
}

}  // namespace larmor
