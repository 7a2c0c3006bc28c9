#pragma once

#include "nodes/acceleration.hpp"
#include "nodes/closures.hpp"
#include "nodes/jump_sensor.hpp"
#include "nodes/viscosity.hpp"
#include "nodes/walls.hpp"

namespace larmor {

class Module;

/// Five-moment fluids: Euler's equations, with viscosity and heat conduction.
struct FluidDescription {
  using Nodes = TypeList<VelocityAndPressure, AddKineticEnergy, EulerFlux, RusanovFlux, HllcFlux, NumberAndTemperature,
                         SlipWall, Outflow, PartlyGiven, FluxAtGivenSide, FanIntoVacuum, OutsideFlux, FromPrimitives,
                         BoundaryJump, Acceleration, VelocityAndTemperature, ViscousFlux, ViscousFace, ViscousWall,
                         StressAtOutflow, CrossingRate, FluidEnergy, FluidSizes>;
  static std::shared_ptr<Module> make();
};

}  // namespace larmor
