#include <Teuchos_CommHelpers.hpp>
#include <Teuchos_ParameterList.hpp>
#include <iomanip>

#include "api/trilinos_bridge.hpp"
#include "core/trilinos.hpp"
#include "larmor/detail/core/error.hpp"
#include "larmor/detail/core/names.hpp"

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
    for (const Array* operand : {&x, static_cast<const Array*>(&y)}) expect_columns(*map_, *operand, x.getNumVectors());
    const auto input = apart_from(y, x);
    for (int k = 0; k < column_count(x); ++k) {
      apply_(*input->getVector(k), *product_);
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

void expect_columns(const Map& map, const Array& x, std::size_t columns) {
  const bool is_on_map = !x.getMap().is_null() && map.locallySameAs(*x.getMap());
  const int flaw = !is_on_map ? 2 : x.getNumVectors() != columns ? 1 : 0;
  int worst = 0;
  Teuchos::reduceAll(*map.getComm(), Teuchos::REDUCE_MAX, flaw, Teuchos::outArg(worst));
  if (worst == 2) throw InputError("expected a vector on the assembler's map");
  if (worst == 1) throw InputError(text("expected a vector of ", columns, columns == 1 ? " column" : " columns"));
}

Teuchos::RCP<const Array> apart_from(const Array& output, const Array& input) {
  const auto from = input.getLocalViewDevice(Tpetra::Access::ReadOnly);
  const auto to = output.getLocalViewDevice(Tpetra::Access::ReadOnly);
  const std::less<> before;
  if (!before(from.data(), to.data() + to.span()) || !before(to.data(), from.data() + from.span()))
    return Teuchos::rcpFromRef(input);
  return Teuchos::rcp(new Array(input, Teuchos::Copy));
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
