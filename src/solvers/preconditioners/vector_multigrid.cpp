#include "solvers/preconditioners/vector_multigrid.hpp"

#include "fem/measures.hpp"
#include "fem/transfer.hpp"

namespace larmor {
namespace {

/// Beside fields in L2, a sweep costs far less than the iteration on all fields that it may save, most of all where
/// sigma is far from symmetric. Without them, further sweeps on tensor cells of order 1 save hardly any.
int sweeps_for(const Domain& domain, const PointMatrices& cells) {
  const auto is_in_l2 = [](const Coupling& entry) { return entry.to.operand.field->is_l2(); };
  return domain.order == 1 && !domain.mesh.shape.simplex && cells.only(is_in_l2).stages.empty() ? 1 : 3;
}

/// The stored rows of a 3 x 3 block; -1 where it has no entry.
struct BlockRows {
  int rows[9];

  BlockRows(const PointMatrices::Stage& stage, const Operand& to, const Operand& from) : rows{} {
    for (int e = 0; e < 9; ++e) {
      const auto found = to.field && from.field ? stage.rows.find({{to, e / 3}, {from, e % 3}}) : stage.rows.end();
      rows[e] = found == stage.rows.end() ? -1 : found->second;
    }
  }
  BlockRows() = default;
  BlockRows(const PointMatrices::Stage& stage, const Operand& operand) : BlockRows(stage, operand, operand) {}

  KOKKOS_INLINE_FUNCTION double entry(const double* point, int e) const {
    return rows[e] < 0 ? 0.0 : point[std::ptrdiff_t{rows[e]} * lanes];
  }
  KOKKOS_INLINE_FUNCTION Vec<double> row(const double* point, int i) const {
    return {entry(point, 3 * i), entry(point, 3 * i + 1), entry(point, 3 * i + 2)};
  }

  /// Frobenius's norm of the inverse, or 0 without entries.
  KOKKOS_INLINE_FUNCTION double norm_of_inverse(const double* point) const {
    if (rows[0] < 0) return 0;
    const double scale = norm(point);
    const Vec<double> a = row(point, 0) / scale, b = row(point, 1) / scale, c = row(point, 2) / scale;
    const Vec<double> bc = cross(b, c), ca = cross(c, a), ab = cross(a, b);
    return std::sqrt(dot(bc, bc) + dot(ca, ca) + dot(ab, ab)) / std::fabs(scale * dot(a, bc));
  }

  /// The largest sum of magnitudes along a row.
  KOKKOS_INLINE_FUNCTION double norm(const double* point) const {
    double largest = 0;
    for (int i = 0; i < 3; ++i) {
      double sum = 0;
      for (int e = 3 * i; e < 3 * i + 3; ++e) sum += std::fabs(entry(point, e));
      largest = sum > largest ? sum : largest;
    }
    return largest;
  }
};

/// Fills the rows of norms, and finds the largest ratio of the differential term to the mass term across a cell.
struct TakeNorms {
  BlockRows mass, curl, reduced_mass;
  BlockRows from_cellwise, cellwise, to_cellwise;  ///< Its elimination adds to sigma.
  const double* matrices;
  int matrix_rows, points, reduced_points;
  double regularisation;
  const double* inverse_widths;
  double* norms;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t cell, double& stiffest) const {
    const double* from = matrices + cell / lanes * matrix_rows * lanes + cell % lanes;
    double* to = norms + cell / lanes * 3 * points * lanes + cell % lanes;
    double reduced = 0;
    for (std::ptrdiff_t q = 0; q < reduced_points; ++q) reduced += reduced_mass.norm(from + q * lanes) / reduced_points;
    for (std::ptrdiff_t q = 0; q < points; ++q) {
      const double* point = from + q * lanes;
      const double eliminated = from_cellwise.norm(point) * cellwise.norm_of_inverse(point) * to_cellwise.norm(point);
      const double sigma = to[q * lanes] = mass.norm(point) + reduced + eliminated;
      const double nu = to[(points + q) * lanes] = curl.norm(point);
      to[(points + points + q) * lanes] = regularisation * sigma;
      const double ratio = nu * inverse_widths[cell] / sigma;
      stiffest = ratio > stiffest ? ratio : stiffest;
    }
  }
};

std::vector<double> inverse_square_widths(const Mesh& mesh) {
  std::vector<double> sums(mesh.contributing_cells());
  const InverseWidths inverse_widths(mesh);
  for (int cell = 0; cell < static_cast<int>(sums.size()); ++cell) {
    for (const double inverse : inverse_widths(cell)) sums[cell] += inverse * inverse;
  }
  return sums;
}

}  // namespace

class VectorMultigrid::Auxiliary {
 public:
  Auxiliary(const KernelPtr& kernel, const Layout& layout, const Workset& norms, const PassThrough& muelu,
            bool is_potential) {
    const Space& like = *layout.fields().front()->space;
    const int points = like.domain()->quadrature.size();
    const auto field_in = [&](Family family, int degree) {
      return make_field("auxiliary", std::make_shared<Space>(like.domain(), family, degree, like.dirichlet_sides()));
    };
    const FieldPtr component = field_in(Family::hgrad, 1);
    vectors_ = std::make_unique<VertexMultigrid>(
        kernel, std::vector{component}, IsotropicCoefficients{norms, points, 0}.matrices_for(component), muelu);
    at_nodes_ = std::make_unique<Transfer>(*vectors_->layout(), Derivative::value, layout, unit_vectors(layout));
    vector_b_ = make_array(vectors_->layout()->map(), 3);
    vector_x_ = zeros_like(*vector_b_);
    if (is_potential) return;
    const bool on_edges = like.family() == Family::hcurl;
    const FieldPtr potential = field_in(on_edges ? Family::hgrad : Family::hcurl, like.domain()->order);
    const auto matrices = IsotropicCoefficients{norms, 0, 2 * points}.matrices_for(potential);
    if (on_edges) {
      potentials_ = std::make_unique<NodalMultigrid>(kernel, make_layout(potential), matrices, muelu);
    } else {
      potentials_ = std::make_unique<VectorMultigrid>(kernel, potential, matrices, muelu, true);
    }
    derivative_ =
        std::make_unique<Transfer>(*potentials_->layout(), on_edges ? Derivative::gradient : Derivative::curl, layout);
    potential_b_ = potentials_->layout()->make_array();
    potential_x_ = zeros_like(*potential_b_);
  }

  void update() {
    vectors_->update();
    if (potentials_) potentials_->update();
  }

  void correct_by_vectors(const Array& residual, Array& x) const {
    at_nodes_->restrict(residual, *vector_b_);
    vectors_->apply(*vector_b_, *vector_x_);
    at_nodes_->add_prolonged(*vector_x_, x);
  }

  void correct_by_potential(const Array& residual, Array& x) const {
    derivative_->restrict(residual, *potential_b_);
    potentials_->apply(*potential_b_, *potential_x_);
    derivative_->add_prolonged(*potential_x_, x);
  }

 private:
  std::unique_ptr<Multigrid> vectors_, potentials_;
  std::unique_ptr<Transfer> at_nodes_, derivative_;
  ArrayPtr vector_b_, vector_x_, potential_b_, potential_x_;
};

VectorMultigrid::VectorMultigrid(const KernelPtr& kernel, const FieldPtr& field,
                                 const std::vector<PointMatrices>& matrices, PassThrough muelu, bool is_potential,
                                 CellCondensation* elimination)
    : kernel_(kernel),
      layout_(make_layout(field)),
      cell_matrices_(matrices.front()),
      muelu_(std::move(muelu)),
      is_potential_(is_potential),
      form_(kernel, matrices, layout_, layout_),
      condensation_(elimination),
      cycle_(kernel, layout_, matrices, form_, sweeps_for(*layout_->domain(), matrices.front()),
             elimination != nullptr),
      norms_{cell_matrices_.cells.count},
      inverse_widths_(to_device("inverse widths", inverse_square_widths(layout_->domain()->mesh))) {
  norms_.allocate(3 * layout_->domain()->quadrature.size());
}

VectorMultigrid::~VectorMultigrid() = default;

void VectorMultigrid::update() {
  form_.update();
  if (condensation_ != nullptr) condensation_->update(*form_.matrix());
  const Domain& domain = *layout_->domain();
  const FieldPtr& field = layout_->fields().front();
  const FieldPtr cellwise = condensation_ != nullptr ? condensation_->eliminated().fields().front() : nullptr;
  const PointMatrices::Stage& stage = cell_matrices_.stages.front();
  const PointMatrices::Stage& last = cell_matrices_.stages.back();
  TakeNorms take_norms{};
  take_norms.mass = {stage, {field}};
  take_norms.curl = {stage,
                     {field, field->space->family() == Family::hcurl ? Derivative::curl : Derivative::divergence}};
  take_norms.reduced_mass = {last, {field}};
  take_norms.from_cellwise = {stage, {field}, {cellwise}};
  take_norms.cellwise = {stage, {cellwise}};
  take_norms.to_cellwise = {stage, {cellwise}, {field}};
  take_norms.matrices = cell_matrices_.cells.stored.data();
  take_norms.matrix_rows = cell_matrices_.cells.stored_rows;
  take_norms.points = domain.quadrature.size();
  take_norms.reduced_points = &last == &stage ? 0 : last.quadrature.size();
  take_norms.regularisation = regularisation(domain.mesh);
  take_norms.inverse_widths = inverse_widths_.data();
  take_norms.norms = norms_.stored.data();
  double stiffest = 0;
  Kokkos::parallel_reduce("larmor::coefficient norms", Range(0, norms_.count), take_norms,
                          Kokkos::Max<double>(stiffest));

  // Where the mass term rules even across one cell, nothing reaches further than the patches do.
  constexpr double mass_rules_below = 0.1;
  corrections_.clear();
  const bool mass_rules = domain.mesh.comm.max(stiffest) < mass_rules_below;
  cycle_.update(mass_rules);
  if (mass_rules) return;
  if (!auxiliary_) auxiliary_ = std::make_unique<Auxiliary>(kernel_, *layout_, norms_, muelu_, is_potential_);
  auxiliary_->update();
  corrections_ = {[this](const Array& r, Array& x) { auxiliary_->correct_by_vectors(r, x); }};
  if (!is_potential_)
    corrections_.emplace_back([this](const Array& r, Array& x) { auxiliary_->correct_by_potential(r, x); });
}

void VectorMultigrid::apply(const Array& b, Array& x) const { cycle_.apply(b, x, corrections_); }

}  // namespace larmor
