#pragma once

#include "solvers/algebra/equilibration.hpp"

namespace larmor {

/// What each rank may spend on factors. Collective.
double memory_for_factors(const Communicator& comm);

bool starts_with_multifrontal(const Communicator& comm, bool is_narrow);

/// The LU factors of rows on the host, whose entries change within a fixed pattern. Everything is collective.
class HostLu {
 public:
  /// The first local columns are those of this rank's rows. KLU2 factors what `is_narrow`.
  HostLu(Communicator comm, int rows, std::vector<std::int64_t> global_columns, bool is_narrow,
         double most_bytes_per_rank, double negligible = 0);

  /// The sizes are those of the unknowns, by local column. Throws SingularMatrix or FactorsTooLarge.
  void factor(const HostRows& rows, std::vector<double> sizes);
  /// In place, for this rank's rows.
  void solve(std::vector<double>& x) const;
  /// Whether a library has taken over from the multifrontal factors.
  bool has_given_way() const { return pivots_anywhere_; }

 private:
  /// Once the multifrontal factors have failed, a library that pivots anywhere takes over.
  bool factor_scaled(const HostRows& rows, bool has_new_pattern);
  void start_with_multifrontal();

  Communicator comm_;
  bool is_narrow_, pivots_anywhere_ = false;
  double most_bytes_;
  std::unique_ptr<Factors> factors_;
  Equilibration equilibration_;
  std::vector<std::int64_t> global_columns_;
  std::vector<int> counts_, starts_{0};  ///< Of each rank's rows.
  std::vector<double> sizes_;
};

}  // namespace larmor
