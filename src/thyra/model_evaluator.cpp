#include <Thyra_DefaultPreconditioner.hpp>
#include <Thyra_StateFuncModelEvaluatorBase.hpp>
#include <Thyra_TpetraThyraWrappers.hpp>
#include <list>

#include "api/trilinos_bridge.hpp"
#include "core/trilinos.hpp"
#include "larmor/thyra.hpp"

namespace larmor {
namespace {

using Teuchos::RCP;
using Base = Thyra::ModelEvaluatorBase;
using Unwrap = Thyra::TpetraOperatorVectorExtraction<double, Map::local_ordinal_type, GlobalIndex, Map::node_type>;

class Evaluator final : public Thyra::StateFuncModelEvaluatorBase<double> {
 public:
  Evaluator(const Assembler& assembler, RCP<const Thyra::LinearOpWithSolveFactoryBase<double>> solvers)
      : assembler_(assembler),
        solvers_(std::move(solvers)),
        space_(Thyra::createVectorSpace<double>(assembler.map())),
        mass_(assembler.mass()),
        prescribed_(to_device("prescribed rows", assembler.prescribed_rows())),
        u_(make_array(assembler.map())),
        scratch_(make_array(assembler.map())) {}

  RCP<const Thyra::VectorSpaceBase<double>> get_x_space() const override { return space_; }
  RCP<const Thyra::VectorSpaceBase<double>> get_f_space() const override { return space_; }
  RCP<const Thyra::LinearOpWithSolveFactoryBase<double>> get_W_factory() const override { return solvers_; }

  Base::InArgs<double> createInArgs() const override {
    Base::InArgsSetup<double> arguments;
    arguments.setModelEvalDescription("Larmor");
    for (const auto member :
         {Base::IN_ARG_x, Base::IN_ARG_x_dot, Base::IN_ARG_t, Base::IN_ARG_alpha, Base::IN_ARG_beta})
      arguments.setSupports(member);
    return arguments;
  }

  Base::InArgs<double> getNominalValues() const override {
    Base::InArgs<double> values = createInArgs();
    values.set_x(Thyra::createVector(assembler_.initial_state()->getVectorNonConst(0), space_));
    values.set_t(0);
    return values;
  }

  RCP<Thyra::LinearOpBase<double>> create_W_op() const override {
    const Jacobian jacobian = assembler_.jacobian(Part::all_terms);
    return wrap(jacobian, jacobian.matrix());
  }

  RCP<Thyra::PreconditionerBase<double>> create_W_prec() const override {
    const Jacobian jacobian = assembler_.jacobian(Part::all_terms);
    return Thyra::nonconstUnspecifiedPrec(wrap(jacobian, jacobian.preconditioner()));
  }

 private:
  Base::OutArgs<double> createOutArgsImpl() const override {
    Base::OutArgsSetup<double> results;
    results.setModelEvalDescription("Larmor");
    for (const auto member : {Base::OUT_ARG_f, Base::OUT_ARG_W_op, Base::OUT_ARG_W_prec}) results.setSupports(member);
    return results;
  }

  /// Thyra hands the operator back to have it updated, which is done through its Jacobian.
  RCP<Thyra::LinearOpBase<double>> wrap(const Jacobian& jacobian, const RCP<const TpetraOperator>& linear) const {
    const auto wrapped = Thyra::createLinearOp(Teuchos::rcp_const_cast<TpetraOperator>(linear), space_, space_);
    jacobians_.remove_if([](const auto& entry) { return !entry.first.is_valid_ptr(); });
    jacobians_.emplace_back(wrapped.create_weak(), jacobian);
    return wrapped;
  }

  void update(const Thyra::LinearOpBase<double>* linear, double time, Jacobian::Weights weights) const {
    for (auto& [wrapped, jacobian] : jacobians_) {
      if (wrapped.is_valid_ptr() && wrapped.get() == linear) return jacobian.linearise(time, *u_, weights);
    }
    throw InputError("W_op and W_prec must come from this evaluator's create_W_op and create_W_prec");
  }

  void evalModelImpl(const Base::InArgs<double>& in, const Base::OutArgs<double>& out) const override {
    const auto x = Unwrap::getConstTpetraVector(in.get_x());
    const bool is_steady = in.get_x_dot().is_null();
    detail::expect_columns(*assembler_.map(), *x, 1);
    copy(*x, *u_);
    assembler_.prescribe(in.get_t(), *u_);
    if (!out.get_f().is_null()) {
      const auto f = Unwrap::getTpetraVector(out.get_f());
      const auto rate = is_steady ? Teuchos::null : Unwrap::getConstTpetraVector(in.get_x_dot());
      const auto kept_rate = is_steady ? Teuchos::null : detail::apart_from(*f, *rate);
      combine({{1.0, x.get()}, {-1.0, u_.get()}}, *scratch_);
      assembler_.residual(Part::all_terms, in.get_t(), *u_, *f);
      combine({{-1.0, f.get()}}, *f);
      if (!is_steady) mass_->apply(*kept_rate, *f, Teuchos::NO_TRANS, 1, 1);
      copy_entries(prescribed_, *scratch_, *f);
    }
    const Jacobian::Weights weights{is_steady ? 0 : in.get_alpha(), is_steady ? -1 : -in.get_beta()};
    if (!out.get_W_op().is_null()) update(out.get_W_op().get(), in.get_t(), weights);
    if (!out.get_W_prec().is_null()) update(out.get_W_prec()->getUnspecifiedPrecOp().get(), in.get_t(), weights);
  }

  Assembler assembler_;
  RCP<const Thyra::LinearOpWithSolveFactoryBase<double>> solvers_;
  RCP<const Thyra::VectorSpaceBase<double>> space_;
  RCP<const TpetraOperator> mass_;
  DeviceArray<int> prescribed_;
  ArrayPtr u_, scratch_;
  mutable std::list<std::pair<RCP<const Thyra::LinearOpBase<double>>, Jacobian>> jacobians_;
};

}  // namespace

RCP<Thyra::ModelEvaluator<double>> make_model_evaluator(
    const Assembler& assembler, const RCP<const Thyra::LinearOpWithSolveFactoryBase<double>>& solvers) {
  return Teuchos::rcp(new Evaluator(assembler, solvers));
}

}  // namespace larmor
