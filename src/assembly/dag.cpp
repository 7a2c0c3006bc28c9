#include "assembly/dag.hpp"

#include "assembly/dag_order.hpp"
#include "core/error.hpp"

namespace larmor {
namespace {

using Block = Dag::Block;
using Span = Dag::Span;

bool is_output(Role role) { return role >= Role::source; }

std::string output_name(Role role, const std::string& variable) {
  const Names names{"source of ", "flux of ", "curl source of ", "divergence source of "};
  return names.at(static_cast<int>(role) - static_cast<int>(Role::source)) + variable;
}

/// The same closure, for the other side of a face.
Node outside_twin(Node node) {
  node.name = quantity::outside(node.name);
  for (Port& port : node.ports) {
    const bool shared = port.quantity.rfind(quantity::position, 0) == 0 || port.quantity == quantity::normal;
    if (!shared) port.quantity = quantity::outside(port.quantity);
  }
  return node;
}

/// Every quantity that a node could name.
class Catalogue {
 public:
  Catalogue(const Layout& inputs, const Layout& outputs, Place place) {
    add({quantity::position, Block::position, 3});
    add({quantity::inverse_width, Block::inverse_width, 1});
    add({quantity::region, Block::region, 1});
    if (place != Place::cell) add({quantity::normal, Block::normal, 3});
    if (place != Place::cell) add({quantity::outside(quantity::region), Block::outside_region, 1});
    if (place == Place::interior_face)
      add({quantity::outside(quantity::inverse_width), Block::outside_inverse_width, 1});
    for (const FieldPtr& field : inputs.fields()) {
      add(Block::input, {field}, [](const std::string& name) { return name; });
      const Family family = field->space->family();
      add(Block::input, {field, Derivative::gradient}, quantity::gradient);
      if (family == Family::hcurl) add(Block::input, {field, Derivative::curl}, quantity::curl);
      if (family == Family::hdiv) add(Block::input, {field, Derivative::divergence}, quantity::divergence);
      if (family == Family::l2 && place == Place::boundary_face) {
        add(Block::input, {field, Derivative::inward_mean}, quantity::inward_mean);
      }
      if ((family == Family::l2 || family == Family::hgrad) && place == Place::interior_face) {
        add(Block::input, {field, Derivative::value, true}, quantity::outside);
        add(Block::input, {field, Derivative::gradient, true},
            [](const std::string& name) { return quantity::outside(quantity::gradient(name)); });
      }
    }
    for (const FieldPtr& field : outputs.fields()) {
      const Family family = field->space->family();
      add_output(Role::source, {field});
      if (family == Family::hgrad || family == Family::l2) add_output(Role::flux, {field, Derivative::gradient});
      if (family == Family::hcurl) add_output(Role::curl_source, {field, Derivative::curl});
      if (family == Family::hdiv) add_output(Role::divergence_source, {field, Derivative::divergence});
    }
  }

  void add_results_of(const Node& node) {
    for (const Port& port : node.ports) {
      if (port.role != Role::define && port.role != Role::sum) continue;
      if (spans_.count(port.quantity) != 0) continue;
      add({port.quantity, port.role == Role::sum ? Block::summed : Block::defined, port.width});
    }
  }

  const std::vector<Block>& blocks() const { return blocks_; }

  /// A scalar of that very name comes before a vector's component. A tensor's components are its rows.
  std::optional<Span> find(const std::string& name) const {
    if (const auto found = spans_.find(name); found != spans_.end()) return found->second;
    const std::string stem = name.substr(0, name.size() - 2);
    for (int axis = 0; axis < 3; ++axis) {
      const auto whole = component_name(stem, axis) == name ? find(stem) : std::nullopt;
      if (whole && whole->width % 3 == 0)
        return Span{whole->block, whole->first + axis * whole->width / 3, whole->width / 3};
    }
    return std::nullopt;
  }

  Span get(const std::string& name, const std::string& user) const {
    if (const auto span = find(name)) return *span;
    if (const std::string prefix = quantity::outside("");
        name.rfind(prefix, 0) == 0 && find(name.substr(prefix.size()))) {
      throw InputError(text("'", user.substr(user.rfind(prefix, 0) == 0 ? prefix.size() : 0),
                            "' is needed on both sides of a face, so it cannot depend on '", name.substr(prefix.size()),
                            "'"));
    }
    Names known;
    for (const auto& entry : spans_) known.push_back(entry.first);
    throw InputError(text(user, " needs '", name, "', which nothing defines. ", suggestion(name, known)));
  }

 private:
  void add(const Block& block) {
    spans_[block.name] = {static_cast<int>(blocks_.size()), 0, block.width};
    blocks_.push_back(block);
  }

  template <class Naming>
  void add(Block::Kind kind, const Operand& operand, const Naming& naming) {
    const Element& element = operand.field->element();
    int first = 0;
    for (const Variable& variable : operand.field->variables) {
      const int width = variable.width / element.width(Derivative::value) * element.width(operand.derivative);
      spans_[naming(variable.name)] = {static_cast<int>(blocks_.size()), first, width};
      first += width;
    }
    blocks_.push_back({naming(operand.field->name), kind, operand.width(), operand});
  }

  void add_output(Role role, const Operand& operand) {
    add(Block::output, operand, [role](const std::string& name) { return output_name(role, name); });
  }

  std::vector<Block> blocks_;
  std::map<std::string, Span> spans_;
};

/// A task for each node, in their order, and then one for whatever no node defines.
std::vector<Task> make_tasks(const Catalogue& catalogue, const std::vector<Dag::Root>& nodes, Names& wanted) {
  std::set<std::string> given;
  for (const Block& block : catalogue.blocks()) {
    if (block.kind != Block::defined) given.insert(block.name);
  }
  const auto tag = [&](const std::string& name) {
    const auto span = catalogue.find(name);
    return span ? catalogue.blocks()[span->block].name : *given.insert(name).first;
  };
  for (std::string& name : wanted) name = tag(name);
  std::vector<Task> tasks;
  for (const auto& [node, weighing] : nodes) {
    Task task{node.name};
    for (const Port& port : node.ports) {
      (port.role == Role::read     ? task.reads
       : port.role == Role::define ? task.defines
                                   : task.adds_to)
          .push_back(tag(target_of(port)));
      if (is_output(port.role)) wanted.push_back(task.adds_to.back());
    }
    tasks.push_back(task);
  }
  for (const std::string& name : given) tasks.push_back({name, {name}});
  return tasks;
}

}  // namespace

std::string target_of(const Port& port) {
  return is_output(port.role) ? output_name(port.role, port.quantity) : port.quantity;
}

Dag::Dag(const Layout& inputs, const Layout& outputs, Place place, const std::vector<Node>& closures,
         const std::vector<Root>& roots, const Names& wanted)
    : place_(place) {
  std::vector<Root> nodes = roots;
  for (const Node& closure : closures) {
    nodes.push_back({closure});
    if (place != Place::cell) nodes.push_back({outside_twin(closure)});
  }
  Catalogue catalogue(inputs, outputs, place);
  for (const Root& entry : nodes) catalogue.add_results_of(entry.node);

  std::map<int, int> kept;
  const auto keep = [&](Span span) {
    const auto [entry, is_new] = kept.try_emplace(span.block, static_cast<int>(blocks_.size()));
    if (is_new) blocks_.push_back(catalogue.blocks()[span.block]);
    span.block = entry->second;
    return span;
  };
  Names goals = wanted;
  const std::vector<Task> tasks = make_tasks(catalogue, nodes, goals);
  for (const std::size_t task : order_tasks(tasks, goals)) {
    if (task >= nodes.size()) continue;
    Vertex vertex{nodes[task].node, nodes[task].weighing, {}};
    for (const Port& port : vertex.node.ports) {
      vertex.spans.push_back(keep(catalogue.get(target_of(port), vertex.node.name)));
      if (vertex.spans.back().width == port.width) continue;
      throw InputError(text(vertex.node.name, " takes '", target_of(port), "' to have ", port.width,
                            " components, but it has ", vertex.spans.back().width));
    }
    vertices_.push_back(vertex);
  }
  for (const std::string& name : wanted) wanted_.push_back(keep(catalogue.get(name, "the output")));
}

std::set<Coupling> Dag::couplings() const {
  std::map<std::pair<int, int>, std::set<Channel>> sources;  // By block and component.
  std::set<Coupling> result;
  for (const Vertex& vertex : vertices_) {
    const auto for_each_component = [&](bool read, const auto& body) {
      for (std::size_t p = 0; p < vertex.spans.size(); ++p) {
        const Span& span = vertex.spans[p];
        if ((vertex.node.ports[p].role == Role::read) != read) continue;
        for (int c = span.first; c < span.first + span.width; ++c)
          body(blocks_[span.block], c, sources[{span.block, c}]);
      }
    };
    std::set<Channel> reads;
    for_each_component(true, [&](const Block& block, int c, const std::set<Channel>& known) {
      if (block.kind == Block::input) reads.insert({block.operand, c});
      reads.insert(known.begin(), known.end());
    });
    for_each_component(false, [&](const Block& block, int c, std::set<Channel>& known) {
      known.insert(reads.begin(), reads.end());
      if (block.kind != Block::output) return;
      for (const Channel& from : reads) result.insert({{block.operand, c}, from});
    });
  }
  return result;
}

std::vector<Slot> Dag::plan_inputs(Planner& planner, const Frame& frame, bool differentiated) const {
  std::vector<Slot> slots;
  for (const Block& block : blocks_) {
    const int rows = block.width * frame.points();
    Slot& slot = slots.emplace_back();
    slot.value = block.kind == Block::input                   ? planner.interpolate(block.operand, state, frame)
                 : block.kind == Block::position              ? planner.position(frame)
                 : block.kind == Block::normal                ? frame.normal
                 : block.kind == Block::inverse_width         ? planner.inverse_width(frame)
                 : block.kind == Block::outside_inverse_width ? planner.inverse_width(planner.outside(frame))
                 : block.kind < Block::defined ? planner.region(frame, block.kind == Block::outside_region)
                                               : planner.passing(rows);
    if (!differentiated || block.kind == Block::input) continue;
    slot.tangent = block.kind < Block::defined ? planner.zeros(rows) : planner.passing(rows);
  }
  return slots;
}

void Dag::plan_nodes(Planner& planner, const Frame& frame, const std::vector<Slot>& slots, bool differentiated) const {
  const int points = frame.points();
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    if (blocks_[b].kind < Block::summed) continue;
    planner.add(step::Fill{slots[b].value, blocks_[b].width * points, 0.0});
    if (differentiated) planner.add(step::Fill{slots[b].tangent, blocks_[b].width * points, 0.0});
  }
  for (const Vertex& vertex : vertices_) {
    std::vector<Slot> ports;
    for (const Span& span : vertex.spans) {
      ports.push_back({slots[span.block].value + span.first * points, slots[span.block].tangent + span.first * points});
    }
    planner.add(vertex.node, ports, {points, vertex.weighing}, differentiated);
  }
}

std::vector<int> Dag::plan_wanted(Planner& planner, const Frame& frame, const std::vector<Slot>& slots) const {
  plan_nodes(planner, frame, slots, false);
  std::vector<int> rows;
  rows.reserve(wanted_.size());
  for (const Span& span : wanted_) rows.push_back(slots[span.block].value + span.first * frame.points());
  return rows;
}

}  // namespace larmor
