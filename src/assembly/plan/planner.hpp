#pragma once

#include <map>
#include <optional>
#include <set>

#include "assembly/graph/operand.hpp"
#include "assembly/plan/contractions.hpp"

namespace larmor {

/// Where a linearisation keeps the derivatives of the nodes through which operands pass, as their first stored rows.
struct Slopes {
  std::map<std::pair<const Node*, bool>, int> at_nodes{};  ///< By the node, and whether it acts outside.
  std::map<Operand, int> on_face{};                        ///< Of the way back from a trace variable.
};

/// A quadrature with the scratch rows of its geometry.
struct Frame {
  Quadrature quadrature;
  step::Metric metric;
  int measure;
  int normal;         ///< On a face.
  bool has_own_side;  ///< Whether positions are drawn just inside the cell.
  /// [point][node]. If given, they stand for the polynomials of L2 in its values, and in its test functions.
  std::optional<Table> l2_values{}, l2_tests{};
  bool uses_trace_variables = quadrature.face != Quadrature::no_face;
  /// If given, operands are linearised with them.
  const Slopes* slopes = nullptr;

  int points() const { return quadrature.size(); }
  bool traces(const Operand& operand) const { return uses_trace_variables && has_trace_variable(operand); }
  /// The face beyond which an operand's coefficients lie, if any.
  int face_of(const Operand& operand) const { return operand.outside ? quadrature.face : Quadrature::no_face; }
};

/// The first row of each operand.
using OperandRows = std::map<Operand, int>;

/// Plans all of a sweep but its DAG: geometry, gather and interpolation; integration and scatter.
/// What is evaluated at points lies [component][point] in passing rows.
class Planner : public PlanBuilder {
 public:
  Planner(const std::string& label, LayoutPtr inputs, LayoutPtr outputs);

  /// On equal bricks, lets the tables of the test functions hold the measure, the metric and the inverse mass. It must
  /// come first; all outputs must be strong fields in L2, and all quadratures tensor grids.
  void fold_geometry() { is_folded_ = domain_.brick_slopes.has_value(); }

  Frame frame(const Quadrature& quadrature, Place place);
  /// The frame of an interior face with the metric of the cell beyond it.
  Frame outside(Frame frame);
  int position(const Frame& frame, bool outside);
  int inward_position(Frame frame);
  int normal(const Frame& frame);
  int inverse_width(const Frame& frame);
  int region(const Frame& frame, bool outside);

  /// Evaluates operands of the state, and perhaps their derivatives along the direction. The rows are for reading only.
  std::map<Operand, Slot> evaluate(const std::set<Operand>& operands, const Frame& frame, bool differentiated);
  /// Applies one of a TraceVariable's changes to the rows of a field's values, in place.
  void change_last(const Node& change, const Field& field, Slot values, int points, bool differentiated);
  /// Stores the slopes that an operand needs and that are not yet known, from `stored_rows` on, which it advances.
  void store_slopes(const Operand& operand, const Frame& frame, Slopes& slopes, int& stored_rows);
  /// Rows for values that will be integrated.
  int accumulator(const Operand& operand, const Frame& frame);
  /// Tests the values, which it overwrites, and adds the results to the fields' cell vectors.
  void integrate(const OperandRows& values, const Frame& frame);

  /// Makes unit vectors stand for the field's coefficients, in the cell or across the given face.
  void seed(const Field& field, int face);
  /// The finished cell vectors by field, which lie [component][coefficient].
  std::map<const Field*, int> results();
  /// Ends the plan by adding the cell vectors to the output.
  Plan scatter();

  step::Locator locator(const Layout& layout, const Field& field, int face = Quadrature::no_face) const;

 private:
  /// Rows by field or by change of variables, by input and by face. Those of a neighbour pass with the call that made
  /// them.
  using Known = std::map<std::tuple<const void*, Input, int>, int>;

  OperandRows interpolate(const std::set<Operand>& operands, Input input, const Frame& frame);
  std::map<Operand, Slot> traces(const std::set<Operand>& operands, const Frame& frame, bool differentiated);
  const int* places_of(const Field& field);
  int coordinates(int face, bool is_relative);
  step::Metric metric(const Quadrature& quadrature, int face = Quadrature::no_face);
  std::optional<int> known(const Known::key_type& key) const;
  int rows_for(const Known::key_type& key, int count);
  int coefficients(const Field& field, Input input, int face);
  int coefficients(const Operand& operand, Input input, const Frame& frame);
  int at_nodes(const Node& change, const Operand& operand, Input input, const Frame& frame);
  std::vector<TensorTerm> tabulate(const Operand& operand, const Frame& frame, bool as_test = false) const;
  bool is_coefficients(const Operand& operand, const Frame& frame, bool as_test = false) const;
  int gradient_of_vector(const Operand& operand, Input input, const Frame& frame);
  void add_trace(TensorProducts& products, const Operand& operand, Input input, const Frame& frame, int to);
  void push_forward(const Operand& operand, int row, const Frame& frame);
  void pull_back(const Operand& operand, int row, const Frame& frame);
  std::vector<TensorTerm> folded_tests(const Operand& operand, const Frame& frame) const;
  std::optional<int> result_of(const Field& field) const;
  void transform(int row, int vectors, const Frame& frame, Mapping by, bool transposed,
                 std::optional<step::PointFactor> factor = std::nullopt);

  const Domain& domain_;
  LayoutPtr inputs_, outputs_;
  bool is_folded_ = false;
  std::optional<int> coordinates_, relative_coordinates_;
  std::optional<step::Metric> affine_metric_;
  std::map<const Field*, const int*> places_;
  Known coefficients_, passing_coefficients_;
  std::vector<std::pair<const Field*, int>> results_;
};

}  // namespace larmor
