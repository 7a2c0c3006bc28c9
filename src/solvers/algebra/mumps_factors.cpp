#include <dmumps_c.h>

#include <exception>

#include "solvers/algebra/factors.hpp"

namespace larmor {
namespace {

/// The numbers of the controls, the jobs and the errors are those of the users' guide to MUMPS 5.
class MumpsFactors final : public Factors {
 public:
  MumpsFactors(const Communicator& comm, double most_bytes) : comm_(comm.duplicate()), most_bytes_(most_bytes) {
    mumps_.comm_fortran = static_cast<MUMPS_INT>(MPI_Comm_c2f(comm_.raw()));
    mumps_.par = 1;  // The root works too.
    run(Job::start);
    control(1) = control(2) = control(3) = control(4) = 0;  // No messages.
    control(7) = 0;                                         // Approximate minimum degree.
    control(8) = 0;                                         // No scaling.
    control(18) = 3;                                        // Each rank gives its own entries.
    mumps_.cntl[0] = 1e-4;                                  // The least pivot, over the largest of its column.
  }
  MumpsFactors(const MumpsFactors&) = delete;
  MumpsFactors& operator=(const MumpsFactors&) = delete;
  /// Ending is collective. A rank that an exception unwinds may be alone, and must go on to report it.
  ~MumpsFactors() override {
    int has_mpi_ended = 0;
    MPI_Finalized(&has_mpi_ended);
    if (has_mpi_ended == 0 && (comm_.size() == 1 || std::uncaught_exceptions() == 0)) run(Job::end);
  }

  bool factor(const HostRows& rows, bool has_new_pattern) override {
    values_ = rows.values;
    mumps_.a_loc = values_.data();
    if (has_new_pattern) analyse(rows);
    // Pivoting can make more fill than the analysis has foreseen.
    while (lacks_work_space(run(Job::factor))) {
      if (estimated_bytes() * (100 + 2 * control(14)) > (100 + analysed_margin_) * most_bytes_) throw FactorsTooLarge();
      control(14) *= 2;
    }
    if (information(1) == singular) return false;
    expect_success();
    return true;
  }

  void solve(std::vector<double>& x) override {
    mumps_.rhs = x.data();
    run(Job::solve);
    expect_success();
  }

 private:
  enum class Job { end = -2, start = -1, analyse = 1, factor = 2, solve = 3 };
  static constexpr int singular = -10;
  static bool lacks_work_space(int error) { return error == -8 || error == -9 || error == -17 || error == -20; }
  static bool lacks_memory(int error) { return error == -5 || error == -7 || error == -13; }

  MUMPS_INT& control(int number) { return mumps_.icntl[number - 1]; }
  /// The same on all ranks.
  int information(int number) const { return mumps_.infog[number - 1]; }
  double estimated_bytes() const { return 1e6 * information(16); }

  int run(Job job) {
    mumps_.job = static_cast<int>(job);
    dmumps_c(&mumps_);
    return information(1);
  }

  void expect_success() const {
    if (lacks_memory(information(1))) throw FactorsTooLarge();
    if (information(1) < 0) throw Failure(Reason::linear_solve_failed, text("MUMPS gives the error ", information(1)));
  }

  void analyse(const HostRows& rows) {
    rows_.clear();
    columns_.clear();
    for (int row = 0; row < rows.count(); ++row) rows_.resize(rows.offsets[row + 1], rows.first_row + row + 1);
    for (const int column : rows.columns) columns_.push_back(column + 1);
    mumps_.n = rows.global_size;
    mumps_.nnz_loc = static_cast<MUMPS_INT8>(rows_.size());
    mumps_.irn_loc = rows_.data();
    mumps_.jcn_loc = columns_.data();
    analysed_margin_ = control(14);
    run(Job::analyse);
    expect_success();
    if (estimated_bytes() > most_bytes_) throw FactorsTooLarge();
  }

  Communicator comm_;
  double most_bytes_;
  int analysed_margin_ = 0;  ///< In percent, of the work space in the estimate.
  DMUMPS_STRUC_C mumps_{};
  std::vector<MUMPS_INT> rows_, columns_;  ///< Counted from 1.
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<Factors> mumps_factors(const Communicator& comm, double most_bytes_per_rank) {
  return std::make_unique<MumpsFactors>(comm, most_bytes_per_rank);
}

}  // namespace larmor
