#pragma once

#include <map>
#include <set>

#include "assembly/planner.hpp"

namespace larmor {

/// The name of what a port reads or writes, such as "source of ion.momentum".
std::string target_of(const Port& port);

/// The nodes that are needed at one kind of place, in an order in which they can run, and their quantities.
class Dag {
 public:
  /// Quantities that lie side by side in scratch.
  struct Block {
    enum Kind {
      input,
      position,
      outside_position,
      inward_position,
      normal,
      inverse_width,
      outside_inverse_width,
      region,
      outside_region,
      defined,
      summed,
      output
    };
    std::string name;
    Kind kind;
    int width;
    Operand operand{};  ///< Of an input or an output.
  };

  /// A quantity: some components of a block.
  struct Span {
    int block, first, width;
  };

  /// A node that must run.
  struct Root {
    Node node;
    Weighing weighing = Weighing::term;
  };

  struct Vertex {
    Node node;
    Weighing weighing;
    std::vector<Span> spans;  ///< For each port.
  };

  /// Keeps the roots, and the closures that they or the `wanted` quantities need.
  /// Throws an InputError that names a quantity which is unknown, defined twice or circular.
  Dag(const Layout& inputs, const Layout& outputs, Place place, const std::vector<Node>& closures,
      const std::vector<Root>& roots, const Names& wanted = {});

  Place place() const { return place_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  const std::vector<Vertex>& vertices() const { return vertices_; }

  /// The entries of the Jacobian at a point that the wiring allows to be nonzero.
  std::set<Coupling> couplings() const;
  /// Whether all that it adds on an interior face, the neighbour loses.
  bool is_conservative() const;
  /// All that is needed to add to these fields.
  Dag part_for(const std::set<FieldPtr>& fields) const;

  /// Of the inputs: there are none, the caller seeds them, or they are those of the direction.
  enum class Tangents { none, seeded, direction };
  /// Gives every block its rows, and plans the evaluation of the inputs and the geometry, whose tangents are zero.
  std::vector<Slot> plan_inputs(Planner& planner, const Frame& frame, Tangents tangents = Tangents::none) const;
  /// Plans the inputs and the nodes, and gives the rows of the outputs, or of their derivatives along the direction.
  OperandRows plan_outputs(Planner& planner, const Frame& frame, bool differentiated) const;
  /// Plans a pass for each channel that the entries depend on, and stores what it gives in the entries' rows.
  void plan_jacobian(Planner& planner, const Frame& frame, const std::map<Coupling, int>& stored_rows) const;
  /// Plans the nodes, and gives the first row of each wanted quantity.
  std::vector<int> plan_wanted(Planner& planner, const Frame& frame, const std::vector<Slot>& slots) const;

 private:
  using Chosen = std::vector<bool>;  ///< For each vertex.

  struct Dependence {
    std::set<Coupling> couplings;
    std::vector<std::set<Channel>> of_vertices;
  };

  Dependence dependence() const;
  /// For each block, whether one of the vertices writes to it.
  std::vector<bool> written_by(const Chosen& chosen) const;
  Chosen with_whole_sums(Chosen chosen) const;
  void plan_nodes(Planner& planner, const Frame& frame, const std::vector<Slot>& slots, const Chosen& chosen,
                  bool differentiated) const;

  Place place_;
  std::vector<Block> blocks_;
  std::vector<Vertex> vertices_;
  std::vector<Span> wanted_;
};

}  // namespace larmor
