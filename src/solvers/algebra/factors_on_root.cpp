#include <limits>

#include "solvers/algebra/factors.hpp"

namespace larmor {
namespace {

class FactorsOnRoot final : public Factors {
 public:
  FactorsOnRoot(Communicator comm, double most_bytes, std::unique_ptr<WholeFactors> whole)
      : comm_(std::move(comm)), most_bytes_(most_bytes), whole_(std::move(whole)) {}

  bool factor(const HostRows& rows, bool has_new_pattern) override {
    constexpr double bytes_per_entry = 2 * (sizeof(double) + sizeof(int));  // In the matrix and in the factors.
    const double entries = comm_.sum(1.0 * rows.offsets.back());
    if (entries * bytes_per_entry > most_bytes_ || entries > std::numeric_limits<int>::max()) throw FactorsTooLarge();
    const WholeFactors::Outcome outcome =
        comm_.size() == 1 ? whole_->factor(rows, has_new_pattern) : factor_joined(rows, has_new_pattern);
    if (outcome == WholeFactors::Outcome::too_large) throw FactorsTooLarge();
    return outcome == WholeFactors::Outcome::done;
  }

  void solve(std::vector<double>& x) override {
    if (comm_.is_root()) whole_->solve(x);
  }

 private:
  WholeFactors::Outcome factor_joined(const HostRows& rows, bool has_new_pattern) {
    std::vector<int> lengths(rows.count());
    for (int row = 0; row < rows.count(); ++row) lengths[row] = rows.offsets[row + 1] - rows.offsets[row];
    HostRows all{0, rows.global_size, {0}, comm_.join_on_root(rows.columns), comm_.join_on_root(rows.values)};
    all.is_late = comm_.join_on_root(rows.is_late);
    for (const int length : comm_.join_on_root(lengths)) all.offsets.push_back(all.offsets.back() + length);
    const auto outcome = comm_.is_root() ? whole_->factor(all, has_new_pattern) : WholeFactors::Outcome::done;
    return static_cast<WholeFactors::Outcome>(comm_.max(static_cast<int>(outcome)));
  }

  Communicator comm_;
  double most_bytes_;
  std::unique_ptr<WholeFactors> whole_;
};

}  // namespace

std::unique_ptr<Factors> factors_on_root(const Communicator& comm, double most_bytes,
                                         std::unique_ptr<WholeFactors> whole) {
  return std::make_unique<FactorsOnRoot>(comm, most_bytes, std::move(whole));
}

}  // namespace larmor
