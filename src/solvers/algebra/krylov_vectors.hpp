#pragma once

// The vectors that Belos works with. It asks for a whole Krylov basis in every solve, and a new Tpetra vector
// is slow to make, above all on a GPU. These take memory from a pool, and only once they are neither zero nor a copy.

#include <BelosMultiVec.hpp>
#include <BelosOperator.hpp>
#include <algorithm>
#include <memory>

#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor {

struct ArrayPool {
  MapPtr map;
  std::int64_t global_size;
  std::vector<ArrayPtr> spare{};
};

/// Puts an array in the pool for a while. It must outlive the columns that may take it.
class Loan {
 public:
  Loan(ArrayPool& pool, Array& array) : spare_(pool.spare), array_(Teuchos::rcpFromRef(array)) {
    spare_.push_back(array_);
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { spare_.erase(std::find(spare_.begin(), spare_.end(), array_)); }

 private:
  std::vector<ArrayPtr>& spare_;
  ArrayPtr array_;
};

class KrylovColumn {
 public:
  using Parts = std::vector<std::pair<double, const KrylovColumn*>>;

  explicit KrylovColumn(ArrayPool& pool) : pool_(pool) {}

  /// Null while it is zero.
  const Array* get() const { return array_.get(); }

  /// Storage of its own, whose content is undefined.
  Array& storage() {
    if (array_.use_count() == 1) return *array_;
    if (pool_.spare.empty()) pool_.spare.push_back(make_array(pool_.map));
    const ArrayPtr taken = pool_.spare.back();
    pool_.spare.pop_back();
    array_.reset(taken.get(), [&spare = pool_.spare, taken](Array*) { spare.push_back(taken); });
    return *array_;
  }

  void set_zero() { array_.reset(); }
  /// It never writes to an array that another holds too.
  void share(std::shared_ptr<Array> array) { array_ = std::move(array); }

  /// The parts may include this column.
  void assign(const Parts& parts) {
    Combination kept;
    const KrylovColumn* last = nullptr;
    for (const auto& [factor, column] : parts) {
      if (factor == 0 || column->get() == nullptr) continue;
      kept.insert(column->get() == get() ? kept.begin() : kept.end(), {factor, column->get()});
      last = column;
    }
    if (last == nullptr) return set_zero();
    if (kept == Combination{{1.0, last->get()}}) {
      array_ = last->array_;
    } else {
      combine(kept, storage());
    }
  }

 private:
  ArrayPool& pool_;
  std::shared_ptr<Array> array_;
};

class KrylovVectors final : public Belos::MultiVec<double> {
 public:
  using Base = Belos::MultiVec<double>;
  using Dense = Teuchos::SerialDenseMatrix<int, double>;

  KrylovVectors(ArrayPool& pool, int count) : pool_(pool) {
    for (int j = 0; j < count; ++j) columns_.push_back(std::make_shared<KrylovColumn>(pool));
  }

  static KrylovColumn& column(const Base& vectors, int j) {
    return *static_cast<const KrylovVectors&>(vectors).columns_[j];
  }

  Base* Clone(int count) const override { return new KrylovVectors(pool_, count); }
  Base* CloneCopy() const override {
    Base* result = Clone(GetNumberVecs());
    result->MvAddMv(1, *this, 0, *this);
    return result;
  }
  Base* CloneCopy(const std::vector<int>& index) const override { return view(index)->CloneCopy(); }
  Base* CloneViewNonConst(const std::vector<int>& index) override { return view(index).release(); }
  const Base* CloneView(const std::vector<int>& index) const override { return view(index).release(); }
  std::ptrdiff_t GetGlobalLength() const override { return pool_.global_size; }
  int GetNumberVecs() const override { return static_cast<int>(columns_.size()); }

  void MvTimesMatAddMv(double alpha, const Base& a, const Dense& b, double beta) override {
    for (int j = 0; j < GetNumberVecs(); ++j) {
      KrylovColumn::Parts parts{{beta, columns_[j].get()}};
      for (int i = 0; i < a.GetNumberVecs(); ++i) parts.emplace_back(alpha * b(i, j), &column(a, i));
      columns_[j]->assign(parts);
    }
  }

  void MvAddMv(double alpha, const Base& a, double beta, const Base& b) override {
    for (int j = 0; j < GetNumberVecs(); ++j) {
      columns_[j]->assign({{alpha, &column(a, j)}, {beta, &column(b, j)}});
    }
  }

  void MvScale(double alpha) override { MvAddMv(alpha, *this, 0, *this); }
  void MvScale(const std::vector<double>& alpha) override {
    for (int j = 0; j < GetNumberVecs(); ++j) columns_[j]->assign({{alpha[j], columns_[j].get()}});
  }

  void MvTransMv(double alpha, const Base& a, Dense& b) const override {
    b.putScalar(0);
    std::vector<int> rows;
    std::vector<const Array*> nonzero;
    for (int i = 0; i < a.GetNumberVecs(); ++i) {
      if (column(a, i).get() == nullptr) continue;
      rows.push_back(i);
      nonzero.push_back(column(a, i).get());
    }
    for (int j = 0; j < GetNumberVecs(); ++j) {
      if (columns_[j]->get() == nullptr) continue;
      const std::vector<double> products = dots(*columns_[j]->get(), nonzero);
      for (std::size_t k = 0; k < rows.size(); ++k) b(rows[k], j) = alpha * products[k];
    }
  }

  void MvDot(const Base& a, std::vector<double>& products) const override {
    for (int j = 0; j < GetNumberVecs(); ++j) {
      const Array* mine = columns_[j]->get();
      const Array* other = column(a, j).get();
      products[j] = mine == nullptr || other == nullptr ? 0 : dots(*mine, {other})[0];
    }
  }

  void MvNorm(std::vector<double>& norms, Belos::NormType type) const override {
    if (type != Belos::TwoNorm) throw std::logic_error("Krylov vectors have only the 2-norm");
    for (int j = 0; j < GetNumberVecs(); ++j) norms[j] = columns_[j]->get() == nullptr ? 0 : norm(*columns_[j]->get());
  }

  void SetBlock(const Base& a, const std::vector<int>& index) override { view(index)->MvAddMv(1, a, 0, a); }

  void MvRandom() override {
    for (int j = 0; j < GetNumberVecs(); ++j) fill_random(columns_[j]->storage(), j);
  }

  void MvInit(double value) override {
    for (const auto& each : columns_) value == 0 ? each->set_zero() : fill(each->storage(), value);
  }

  void MvPrint(std::ostream& stream) const override { stream << GetNumberVecs() << " Krylov vectors\n"; }

 private:
  std::unique_ptr<KrylovVectors> view(const std::vector<int>& index) const {
    auto result = std::make_unique<KrylovVectors>(pool_, 0);
    for (const int j : index) result->columns_.push_back(columns_[j]);
    return result;
  }

  ArrayPool& pool_;
  std::vector<std::shared_ptr<KrylovColumn>> columns_;
};

class KrylovOperator final : public Belos::Operator<double> {
 public:
  explicit KrylovOperator(LinearOperator function) : function_(std::move(function)) {}

  void Apply(const KrylovVectors::Base& x, KrylovVectors::Base& y, Belos::ETrans /*never transposed*/) const override {
    for (int j = 0; j < x.GetNumberVecs(); ++j) {
      const Array* from = KrylovVectors::column(x, j).get();
      KrylovColumn& to = KrylovVectors::column(y, j);
      from == nullptr ? to.set_zero() : function_(*from, to.storage());
    }
  }

 private:
  LinearOperator function_;
};

}  // namespace larmor
