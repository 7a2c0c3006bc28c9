#pragma once

#include "larmor/detail/assembly/node.hpp"
#include "larmor/detail/physics/body_forces.hpp"
#include "larmor/detail/physics/collisions.hpp"
#include "larmor/detail/physics/conversion.hpp"
#include "larmor/detail/physics/euler_flux.hpp"
#include "larmor/detail/physics/fluid_boundaries.hpp"
#include "larmor/detail/physics/fluid_closures.hpp"
#include "larmor/detail/physics/joint_parts.hpp"
#include "larmor/detail/physics/joint_sound.hpp"
#include "larmor/detail/physics/jump_sensor.hpp"
#include "larmor/detail/physics/lorentz_force.hpp"
#include "larmor/detail/physics/maxwell.hpp"
#include "larmor/detail/physics/open_sides.hpp"
#include "larmor/detail/physics/scalar.hpp"
#include "larmor/detail/physics/totals.hpp"
#include "larmor/detail/physics/upwind_coupling.hpp"
#include "larmor/detail/physics/viscosity.hpp"

namespace larmor {

using BuiltinNodes = TypeList<
    // Flow
    VelocityAndPressure, AddKineticEnergy, EulerFlux, RusanovFlux, HllcFlux, NumberAndTemperature, SlipWall, Outflow,
    PartlyGiven, FluxAtGivenSide, FanIntoVacuum, OutsideFlux, FromPrimitives, BoundaryJump,
    // Open sides of a plasma
    AddToChargeSums, HeavyPolarisation, LightPolarisation, AddToJointSums, AddToAmbientSums, LackingPressure,
    BehindJointSound,
    // Fields
    ElectricForce, MagneticForce, Ampere, Faraday, OhmsLaw, AmpereCurrent, FieldOutside, AddToChargedSums,
    MeshResistivity, ResistiveField, ResistiveForce,
    // Sources
    CollisionalExchange, Conversion, Acceleration, SolidPenalty,
    // Diffusion
    VelocityAndTemperature, ViscousFlux, ViscousFace, ViscousWall,
    // Equations of a deck
    ScalarFaceFlux, FreeOutflow, LeastSquaresPoisson,
    // Diagnostics
    CrossingRate, PoyntingFlux, MagneticNorms, ScreeningCharge, GaussResidual, FluidTotals, FieldTotals, FluidSizes,
    FieldSizes>;

}  // namespace larmor
