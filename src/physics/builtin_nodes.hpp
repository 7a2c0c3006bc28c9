#pragma once

#include "assembly/node.hpp"
#include "physics/body_forces.hpp"
#include "physics/collisions.hpp"
#include "physics/conversion.hpp"
#include "physics/euler_flux.hpp"
#include "physics/fluid_boundaries.hpp"
#include "physics/fluid_closures.hpp"
#include "physics/jump_sensor.hpp"
#include "physics/lorentz_force.hpp"
#include "physics/maxwell.hpp"
#include "physics/scalar.hpp"
#include "physics/totals.hpp"
#include "physics/viscosity.hpp"

namespace larmor {

using BuiltinNodes = TypeList<
    // Flow
    VelocityAndPressure, EulerFlux, RusanovFlux, HllcFlux, NumberAndTemperature, SlipWall, Outflow, FanIntoVacuum,
    OutsideFlux, FromPrimitives, BoundaryJump,
    // Fields
    ElectricForce, MagneticForce, Ampere, Faraday, OhmsLaw, AmpereCurrent, FieldOutside,
    // Sources
    CollisionalExchange, Conversion, Acceleration, SolidPenalty,
    // Diffusion
    VelocityAndTemperatureGradients, ViscousFlux, ViscousFace, ViscousWall,
    // Equations of a deck
    ScalarFaceFlux, FreeOutflow, LeastSquaresPoisson,
    // Diagnostics
    CrossingRate, PoyntingFlux, MagneticNorms, ScreeningCharge, GaussResidual, FluidTotals, FieldTotals, FluidSizes,
    FieldSizes>;

}  // namespace larmor
