#include <Amesos2_KLU2_FunctionMap.hpp>
#include <limits>

#include "solvers/algebra/factors.hpp"

namespace larmor {
namespace {

/// KLU2 stores by columns, so it factors the transpose.
class KluFactors final : public Factors {
 public:
  KluFactors(Communicator comm, double most_bytes)
      : comm_(std::move(comm)),
        most_entries_(std::min<double>(most_bytes / bytes_per_entry, std::numeric_limits<int>::max())) {
    KLU2::klu_defaults<double, int>(&common_);
    common_.scale = 0;
  }
  KluFactors(const KluFactors&) = delete;
  KluFactors& operator=(const KluFactors&) = delete;
  ~KluFactors() override {
    KLU2::klu_free_numeric<double, int>(&numeric_, &common_);
    KLU2::klu_free_symbolic<double, int>(&symbolic_, &common_);
  }

  bool factor(const HostRows& rows, bool has_new_pattern) override {
    if (comm_.sum(rows.offsets.back()) > most_entries_) throw FactorsTooLarge();
    if (has_new_pattern) gather_pattern(rows);
    std::vector<double> values = comm_.join_on_root(rows.values);
    if (comm_.is_root()) factor_here(values, has_new_pattern);
    // Errors are negative, and a singular matrix is a warning, which is positive.
    if (comm_.min(common_.status) < 0) throw FactorsTooLarge();
    return comm_.max(common_.status) == 0;
  }

  void solve(std::vector<double>& x) override {
    if (comm_.is_root()) KLU2::klu_tsolve<double, int>(symbolic_, numeric_, size(), 1, x.data(), &common_);
  }

 private:
  /// A value and an index, in the matrix and in the factors.
  static constexpr double bytes_per_entry = 2 * (sizeof(double) + sizeof(int));

  int size() const { return static_cast<int>(offsets_.size()) - 1; }

  void gather_pattern(const HostRows& rows) {
    std::vector<int> lengths(rows.count());
    for (int row = 0; row < rows.count(); ++row) lengths[row] = rows.offsets[row + 1] - rows.offsets[row];
    offsets_ = {0};
    for (const int length : comm_.join_on_root(lengths)) offsets_.push_back(offsets_.back() + length);
    columns_ = comm_.join_on_root(rows.columns);
  }

  void factor_here(std::vector<double>& values, bool has_new_pattern) {
    KLU2::klu_free_numeric<double, int>(&numeric_, &common_);
    if (has_new_pattern) {
      KLU2::klu_free_symbolic<double, int>(&symbolic_, &common_);
      symbolic_ = KLU2::klu_analyze<double, int>(size(), offsets_.data(), columns_.data(), &common_);
    }
    if (symbolic_ == nullptr || symbolic_->lnz + symbolic_->unz > most_entries_) {
      common_.status = KLU_TOO_LARGE;
      return;
    }
    numeric_ = KLU2::klu_factor<double, int>(offsets_.data(), columns_.data(), values.data(), symbolic_, &common_);
  }

  Communicator comm_;
  double most_entries_;
  std::vector<int> offsets_, columns_;
  KLU2::klu_common<double, int> common_{};
  KLU2::klu_symbolic<double, int>* symbolic_ = nullptr;
  KLU2::klu_numeric<double, int>* numeric_ = nullptr;
};

}  // namespace

std::unique_ptr<Factors> klu_factors(const Communicator& comm, double most_bytes_per_rank) {
  return std::make_unique<KluFactors>(comm, most_bytes_per_rank);
}

}  // namespace larmor
