#include <Amesos2_KLU2_FunctionMap.hpp>
#include <limits>

#include "solvers/algebra/factors.hpp"

namespace larmor {
namespace {

/// KLU2 stores by columns, so it factors the transpose.
class KluFactors final : public WholeFactors {
 public:
  explicit KluFactors(double most_bytes)
      : most_entries_(std::min<double>(most_bytes / bytes_per_entry, std::numeric_limits<int>::max())) {
    KLU2::klu_defaults<double, int>(&common_);
    common_.scale = 0;
  }
  KluFactors(const KluFactors&) = delete;
  KluFactors& operator=(const KluFactors&) = delete;
  ~KluFactors() override {
    KLU2::klu_free_numeric<double, int>(&numeric_, &common_);
    KLU2::klu_free_symbolic<double, int>(&symbolic_, &common_);
  }

  Outcome factor(const HostRows& rows, bool has_new_pattern) override {
    HostRows own = rows;  // KLU2 takes no const arrays.
    KLU2::klu_free_numeric<double, int>(&numeric_, &common_);
    if (has_new_pattern) {
      KLU2::klu_free_symbolic<double, int>(&symbolic_, &common_);
      symbolic_ = KLU2::klu_analyze<double, int>(own.count(), own.offsets.data(), own.columns.data(), &common_);
    }
    if (symbolic_ == nullptr || symbolic_->lnz + symbolic_->unz > most_entries_) return Outcome::too_large;
    numeric_ =
        KLU2::klu_factor<double, int>(own.offsets.data(), own.columns.data(), own.values.data(), symbolic_, &common_);
    // Errors are negative, and a singular matrix is a warning, which is positive.
    return common_.status < 0 ? Outcome::too_large : common_.status > 0 ? Outcome::singular : Outcome::done;
  }

  void solve(std::vector<double>& x) override {
    KLU2::klu_tsolve<double, int>(symbolic_, numeric_, static_cast<int>(x.size()), 1, x.data(), &common_);
  }

 private:
  /// A value and an index, in the matrix and in the factors.
  static constexpr double bytes_per_entry = 2 * (sizeof(double) + sizeof(int));

  double most_entries_;
  KLU2::klu_common<double, int> common_{};
  KLU2::klu_symbolic<double, int>* symbolic_ = nullptr;
  KLU2::klu_numeric<double, int>* numeric_ = nullptr;
};

}  // namespace

std::unique_ptr<WholeFactors> klu_factors(double most_bytes) { return std::make_unique<KluFactors>(most_bytes); }

}  // namespace larmor
