#pragma once

#include <Thyra_ModelEvaluator.hpp>

#include "larmor/assembler.hpp"

namespace larmor {

/// The equations as f(x', x, t) = M x' - F(t, x) - G(t, x) = 0, or without x' as a steady problem, for NOX, Piro and
/// Tempus's implicit steppers. For a prescribed unknown f is its distance from its value, and W has a 1.
///
/// It gives f, W_op as a Tpetra::CrsMatrix, Larmor's own W_prec, and with `solvers` from Stratimikos also W.
Teuchos::RCP<Thyra::ModelEvaluator<double>> make_model_evaluator(
    const Assembler& assembler, const Teuchos::RCP<const Thyra::LinearOpWithSolveFactoryBase<double>>& solvers = {});

}  // namespace larmor
