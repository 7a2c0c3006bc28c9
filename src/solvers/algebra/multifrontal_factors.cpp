#include <Teuchos_BLAS.hpp>
#include <Teuchos_LAPACK.hpp>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "solvers/algebra/supernodes.hpp"

namespace larmor {
namespace {

/// The frontal matrix of a supernode, by columns: its own unknowns, and then its border.
class FrontalMatrix {
 public:
  /// `local` gets the place in it of each of its unknowns.
  void start(const Supernodes::Node& node, std::vector<int>& local) {
    size_ = node.size;
    width_ = node.width();
    values_.assign(std::size_t(width_) * width_, 0);
    std::iota(&local[node.first], &local[node.first] + size_, 0);
    for (int i = size_; i < width_; ++i) local[node.border[i - size_]] = i;
  }

  double& operator()(int row, int column) { return values_[std::size_t(column) * width_ + row]; }

  void add(const std::vector<double>& update, const std::vector<int>& border, const std::vector<int>& local) {
    std::vector<int> places(border.size());
    std::transform(border.begin(), border.end(), places.begin(), [&](int unknown) { return local[unknown]; });
    const double* value = update.data();
    for (const int column : places) {
      for (const int row : places) (*this)(row, column) += *value++;
    }
  }

  /// Eliminates its own unknowns, with pivots among their rows. Returns false if one is 0.
  bool eliminate(int* pivots) {
    const Teuchos::LAPACK<int, double> lapack;
    const Teuchos::BLAS<int, double> blas;
    const int rest = width_ - size_;
    double* own = values_.data();
    int info = 0;
    lapack.GETRF(size_, size_, own, width_, pivots, &info);
    if (info != 0 || rest == 0) return info == 0;
    double *upper = &(*this)(0, size_), *lower = &(*this)(size_, 0);
    lapack.LASWP(rest, upper, width_, 1, size_, pivots, 1);
    using namespace Teuchos;
    blas.TRSM(LEFT_SIDE, LOWER_TRI, NO_TRANS, UNIT_DIAG, size_, rest, 1, own, width_, upper, width_);
    blas.TRSM(RIGHT_SIDE, UPPER_TRI, NO_TRANS, NON_UNIT_DIAG, rest, size_, 1, own, width_, lower, width_);
    blas.GEMM(NO_TRANS, NO_TRANS, rest, rest, size_, -1, lower, width_, upper, width_, 1, &(*this)(size_, size_),
              width_);
    return true;
  }

  /// Its Schur complement, once that is done.
  std::vector<double> update() {
    std::vector<double> result;
    result.reserve(std::size_t(width_ - size_) * (width_ - size_));
    for (int column = size_; column < width_; ++column)
      result.insert(result.end(), &(*this)(size_, column), &(*this)(size_, column) + (width_ - size_));
    return result;
  }

 private:
  int size_ = 0, width_ = 0;
  std::vector<double> values_;
};

double dot(const double* a, const double* b, int count) {
  constexpr int lanes = 8;
  double sums[lanes] = {};
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < count; ++i) sums[0] += a[i] * b[i];
  return std::accumulate(sums, sums + lanes, 0.0);
}

/// b - A x.
std::vector<double> residual_of(const HostRows& rows, std::vector<double> b, const std::vector<double>& x) {
  for (int row = 0; row < rows.count(); ++row) {
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) b[row] -= rows.values[k] * x[rows.columns[k]];
  }
  return b;
}

/// The multifrontal method of Duff and Reid. A solve reads each factor once from end to end: L by
/// columns, and U by rows from the last.
class MultifrontalFactors final : public WholeFactors {
 public:
  explicit MultifrontalFactors(double most_bytes) : most_bytes_(most_bytes) {}

  Outcome factor(const HostRows& rows, bool has_new_pattern) override {
    try {
      if ((has_new_pattern || !tree_) && !analyse(rows)) throw std::bad_alloc();
      return eliminate(rows) && plan_refinement(rows) ? Outcome::done : Outcome::singular;
    } catch (const std::bad_alloc&) {
      tree_.reset();
      return Outcome::too_large;
    }
  }

  void solve(std::vector<double>& x) override {
    const std::vector<double> b = refinements_ > 0 ? x : std::vector<double>();
    substitute(x);
    for (int pass = 0; pass < refinements_; ++pass) refine(residual_of(matrix_, b, x), x);
  }

 private:
  using Node = Supernodes::Node;

  struct Entry {
    int row, column, place;  ///< The last is that in the matrix's values.
  };

  void substitute(std::vector<double>& x) const {
    const Supernodes& tree = tree_.value();
    std::vector<double> y(x.size()), local(widest_);
    for (std::size_t i = 0; i < x.size(); ++i) y[i] = x[tree.original[i]];
    solve_lower(y.data(), local.data());
    solve_upper(y.data(), local.data());
    for (std::size_t i = 0; i < x.size(); ++i) x[tree.original[i]] = y[i];
  }

  void refine(std::vector<double> residual, std::vector<double>& x) const {
    substitute(residual);
    std::transform(x.begin(), x.end(), residual.begin(), x.begin(), std::plus<>());
  }

  /// Pivots cannot wait for a later node, so multipliers can be large, as they are in a stiff plasma. Iterative
  /// refinement wins back the digits that they cost (Li and Demmel, Making sparse Gaussian elimination scalable by
  /// static pivoting, 1998). A trial solve counts its passes. Returns false if a few are not enough.
  bool plan_refinement(const HostRows& rows) {
    constexpr int most_refinements = 2;
    constexpr double most_residual = 1e-11;  // The rows, and the trial's solution, have entries of up to 1.
    refinements_ = 0;
    matrix_ = {};
    if (!has_large_multipliers_) return true;
    std::vector<double> x(rows.count());
    for (int i = 0; i < rows.count(); ++i) x[i] = std::cos(i);
    const std::vector<double> b = residual_of(rows, std::vector<double>(x.size()), x);
    substitute(x = b);
    for (;; ++refinements_) {
      std::vector<double> residual = residual_of(rows, b, x);
      if (std::all_of(residual.begin(), residual.end(), [](double r) { return std::abs(r) <= most_residual; })) break;
      if (refinements_ == most_refinements) return false;
      refine(std::move(residual), x);
    }
    if (refinements_ > 0) matrix_ = rows;
    return true;
  }

  static void gather(const Node& node, const int* border, const double* y, double* local) {
    std::copy_n(y + node.first, node.size, local);
    for (int i = node.size; i < node.width(); ++i) local[i] = y[*border++];
  }

  // Most nodes have one unknown, and work on `y` in place.

  void solve_lower(double* y, double* local) const {
    const double* entry = lower_.data();
    const int* border = borders_.data();
    for (const Node& node : tree_.value().nodes) {
      const int width = node.width();
      if (node.size == 1) {
        const double known = y[node.first];
        for (int i = 1; i < width; ++i) y[*border++] -= *entry++ * known;
        continue;
      }
      gather(node, border, y, local);
      for (int k = 0; k < node.size; ++k) std::swap(local[k], local[pivots_[node.first + k] - 1]);
      for (int k = 0; k < node.size; entry += width - ++k) {
        const double known = local[k];
        for (int i = k + 1; i < width; ++i) local[i] -= entry[i - k - 1] * known;
      }
      std::copy_n(local, node.size, y + node.first);
      for (int i = node.size; i < width; ++i) y[*border++] = local[i];
    }
  }

  void solve_upper(double* y, double* local) const {
    const std::vector<Node>& nodes = tree_.value().nodes;
    const double* entry = upper_.data();
    const int* border = borders_.data() + borders_.size();
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      const int width = node->width();
      border -= node->border.size();
      if (node->size == 1) {
        double sum = y[node->first];
        for (int i = 1; i < width; ++i) sum -= entry[i] * y[border[i - 1]];
        y[node->first] = sum / entry[0];
        entry += width;
        continue;
      }
      gather(*node, border, y, local);
      for (int k = node->size - 1; k >= 0; entry += width - k--)
        local[k] = (local[k] - dot(entry + 1, local + k + 1, width - k - 1)) / entry[0];
      std::copy_n(local, node->size, y + node->first);
    }
  }

  /// Returns whether the factors fit in memory, beside the frontal matrix and the updates that wait for it.
  bool analyse(const HostRows& rows) {
    constexpr double numbers_per_entry = 7;  // Of the matrix, in its copies.
    const Supernodes& tree = tree_.emplace(rows);
    std::size_t count = 0;
    std::vector<double> waiting_for(tree.nodes.size());
    double waiting = 0, most_at_once = 0;
    widest_ = 0;
    for (std::size_t n = 0; n < tree.nodes.size(); ++n) {
      const Node& node = tree.nodes[n];
      const double update = std::pow(node.border.size(), 2);
      count += node.entries();
      widest_ = std::max(widest_, node.width());
      most_at_once = std::max(most_at_once, waiting + update + std::pow(widest_, 2));
      waiting += update - waiting_for[n];
      if (node.parent >= 0) waiting_for[node.parent] += update;
    }
    if ((static_cast<double>(count) + most_at_once + numbers_per_entry * rows.offsets.back()) * sizeof(double) >
        most_bytes_)
      return false;
    lower_.resize((count - rows.count()) / 2);
    upper_.resize((count + rows.count()) / 2);
    borders_.clear();
    for (const Node& node : tree.nodes) borders_.insert(borders_.end(), node.border.begin(), node.border.end());
    pivots_.resize(rows.count());
    entries_.assign(tree.nodes.size(), {});
    for (int row = 0; row < rows.count(); ++row) {
      for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
        const int i = tree.place[row], j = tree.place[rows.columns[k]];
        entries_[tree.node_of[std::min(i, j)]].push_back({i, j, k});
      }
    }
    return true;
  }

  /// Returns false if a pivot is 0.
  bool eliminate(const HostRows& rows) {
    constexpr double large_multiplier = 1e4;
    has_large_multipliers_ = false;
    const std::vector<Node>& nodes = tree_.value().nodes;
    std::vector<std::vector<std::pair<const Node*, std::vector<double>>>> updates(nodes.size());
    std::vector<int> local(rows.count());
    FrontalMatrix front;
    double* lower = lower_.data();
    double* upper = upper_.data() + upper_.size();
    for (std::size_t n = 0; n < nodes.size(); ++n) {
      const Node& node = nodes[n];
      front.start(node, local);
      for (const Entry& entry : entries_[n]) front(local[entry.row], local[entry.column]) += rows.values[entry.place];
      for (const auto& [child, update] : std::exchange(updates[n], {})) front.add(update, child->border, local);
      if (!front.eliminate(&pivots_[node.first])) return false;
      for (int k = 0; k < node.size; ++k) {
        upper -= node.width() - k;
        for (int i = k; i < node.width(); ++i) upper[i - k] = front(k, i);
        for (int i = k + 1; i < node.width(); ++i) {
          if (!(std::abs(front(i, k)) <= large_multiplier)) has_large_multipliers_ = true;
          *lower++ = front(i, k);
        }
      }
      if (node.parent >= 0) updates[node.parent].emplace_back(&node, front.update());
    }
    return true;
  }

  double most_bytes_;
  std::optional<Supernodes> tree_;
  std::vector<std::vector<Entry>> entries_;  ///< By the node that they enter.
  std::vector<double> lower_, upper_;
  std::vector<int> borders_;  ///< Of all nodes in a row, so that a solve reads them in order too.
  std::vector<int> pivots_;   ///< As LAPACK gives them, within each node.
  int widest_ = 0;
  bool has_large_multipliers_ = false;
  int refinements_ = 0;  ///< Passes of iterative refinement in each solve.
  HostRows matrix_;      ///< Kept only for those.
};

}  // namespace

std::unique_ptr<WholeFactors> multifrontal_factors(double most_bytes) {
  return std::make_unique<MultifrontalFactors>(most_bytes);
}

}  // namespace larmor
