#include <Teuchos_ParameterList.hpp>
#include <iomanip>

#include "api/instance.hpp"
#include "core/trilinos.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor::detail {
namespace {

class FunctionOperator final : public TpetraOperator {
 public:
  FunctionOperator(MapPtr map, LinearOperator apply)
      : map_(std::move(map)), apply_(std::move(apply)), product_(make_array(map_)) {}

  MapPtr getDomainMap() const override { return map_; }
  MapPtr getRangeMap() const override { return map_; }

  void apply(const Array& x, Array& y, Teuchos::ETransp mode, double alpha, double beta) const override {
    if (mode != Teuchos::NO_TRANS) throw InputError("this operator has no transpose; the assembled matrix has");
    for (int k = 0; k < column_count(x); ++k) {
      apply_(*x.getVector(k), *product_);
      const ArrayPtr result = y.getVectorNonConst(k);
      combine(
          beta == 0 ? Combination{{alpha, product_.get()}} : Combination{{beta, result.get()}, {alpha, product_.get()}},
          *result);
    }
  }

 private:
  MapPtr map_;
  LinearOperator apply_;
  ArrayPtr product_;
};

}  // namespace

Teuchos::RCP<const TpetraOperator> as_tpetra(const MapPtr& map, LinearOperator apply) {
  return Teuchos::rcp(new FunctionOperator(map, std::move(apply)));
}

Entry to_deck(const Teuchos::ParameterList& list) {
  const std::string origin = "the parameter list";
  Entry deck{"deck", origin, true};
  for (auto item = list.begin(); item != list.end(); ++item) {
    const Teuchos::ParameterEntry& given = list.entry(item);
    Entry& entry =
        deck.children.emplace_back(given.isList() ? to_deck(list.sublist(list.name(item))) : Entry{"", origin});
    entry.name = list.name(item);
    if (given.isList()) continue;
    entry.value = given.isType<bool>() ? text(std::boolalpha, list.get<bool>(entry.name))
                                       : trimmed(text(std::setprecision(17), given.getAny(false)));
    entry.type = given.isType<double>() ? "double" : given.isType<std::string>() ? "string" : "";
  }
  return deck;
}

}  // namespace larmor::detail
