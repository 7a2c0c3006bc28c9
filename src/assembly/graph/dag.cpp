#include "assembly/graph/dag.hpp"

#include "assembly/graph/dag_order.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

using Block = Dag::Block;
using Span = Dag::Span;

bool is_output(Role role) { return role >= Role::source; }

std::string output_name(Role role, const std::string& variable) {
  const Names names{"source of ", "flux of ", "curl source of ", "divergence source of "};
  return names.at(static_cast<int>(role) - static_cast<int>(Role::source)) + variable;
}

std::string outside_gradient(const std::string& name) { return quantity::outside(quantity::gradient(name)); }

/// The same closure, for the other side of a face. Only an interior face has a cell there, with positions of its own.
Node outside_twin(Node node, Place place) {
  node.name = quantity::outside(node.name);
  for (Port& port : node.ports) {
    const bool is_position = port.quantity.rfind(quantity::position, 0) == 0;
    const bool shared = (is_position && place == Place::boundary_face) || port.quantity == quantity::normal;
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
    if (place == Place::boundary_face) add({quantity::inward_position, Block::inward_position, 3});
    if (place == Place::interior_face) {
      add({quantity::outside(quantity::position), Block::outside_position, 3});
      add({quantity::outside(quantity::inverse_width), Block::outside_inverse_width, 1});
    }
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
        add(Block::input, {field, Derivative::gradient, true}, outside_gradient);
      }
      for (int k = 0; k < static_cast<int>(field->interpolants.size()); ++k) add_interpolant(field, k, place);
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
    const Field& field = *operand.field;
    const Node* map = operand.nodal_map();
    const Element& element = field.element();
    int first = 0;
    for (const Variable& variable : map != nullptr ? defined_by(*map) : field.variables) {
      const int width = variable.width / element.width(Derivative::value) * element.width(operand.derivative);
      spans_[naming(variable.name)] = {static_cast<int>(blocks_.size()), first, width};
      first += width;
    }
    blocks_.push_back({naming(map != nullptr ? map->name : field.name), kind, operand.width(), operand});
  }

  void add_interpolant(const FieldPtr& field, int number, Place place) {
    add(Block::input, {field, Derivative::value, false, number}, quantity::interpolant);
    add(Block::input, {field, Derivative::gradient, false, number}, quantity::gradient);
    if (place == Place::boundary_face)
      add(Block::input, {field, Derivative::inward_mean_gradient, false, number},
          [](const std::string& name) { return quantity::inward_mean(quantity::gradient(name)); });
    if (place != Place::interior_face) return;
    add(Block::input, {field, Derivative::value, true, number},
        [](const std::string& name) { return quantity::outside(quantity::interpolant(name)); });
    add(Block::input, {field, Derivative::gradient, true, number}, outside_gradient);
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
    if (place != Place::cell) nodes.push_back({outside_twin(closure, place)});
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

Dag::Dependence Dag::dependence() const {
  std::map<std::pair<int, int>, std::set<Channel>> sources;  // By block and component.
  for (int b = 0; b < static_cast<int>(blocks_.size()); ++b) {
    for (int c = 0; c < blocks_[b].width && blocks_[b].kind == Block::input; ++c)
      sources[{b, c}] = {{blocks_[b].operand, c}};
  }
  Dependence result;
  for (const Vertex& vertex : vertices_) {
    const auto for_each_component = [&](bool read, const auto& body) {
      for (std::size_t p = 0; p < vertex.spans.size(); ++p) {
        const Span& span = vertex.spans[p];
        if ((vertex.node.ports[p].role == Role::read) != read) continue;
        for (int c = 0; c < span.width; ++c) body(span, c, sources[{span.block, span.first + c}]);
      }
    };
    std::set<Channel>& all = result.of_vertices.emplace_back();
    std::array<std::set<Channel>, 3> by_axis;
    int number = 0;
    for_each_component(true, [&](const Span& span, int c, const std::set<Channel>& known) {
      all.insert(known.begin(), known.end());
      for (int axis = 0; axis < 3; ++axis) {
        const bool reaches = vertex.node.axes == Axes::gathered
                                 ? number == axis
                                 : vertex.node.axes == Axes::mixed || span.width != 3 || c == axis;
        if (reaches) by_axis[axis].insert(known.begin(), known.end());
      }
      ++number;
    });
    for_each_component(false, [&](const Span& span, int c, std::set<Channel>& known) {
      const std::set<Channel>& reads = span.width == 3 ? by_axis[c] : all;
      known.insert(reads.begin(), reads.end());
      if (blocks_[span.block].kind != Block::output) return;
      for (const Channel& from : reads) result.couplings.insert({{blocks_[span.block].operand, span.first + c}, from});
    });
  }
  return result;
}

std::set<Coupling> Dag::couplings() const { return dependence().couplings; }

bool Dag::is_conservative() const {
  return place_ == Place::interior_face && std::all_of(vertices_.begin(), vertices_.end(), [&](const Vertex& vertex) {
           const auto is_output = [&](const Span& span) { return blocks_[span.block].kind == Block::output; };
           return vertex.node.is_conservative || std::none_of(vertex.spans.begin(), vertex.spans.end(), is_output);
         });
}

Dag Dag::part_for(const std::set<FieldPtr>& fields) const {
  Dag part = *this;
  part.blocks_.clear();
  part.vertices_.clear();
  std::map<int, int> kept;
  for (auto vertex = vertices_.rbegin(); vertex != vertices_.rend(); ++vertex) {
    bool is_needed = false;
    for (std::size_t p = 0; p < vertex->spans.size(); ++p) {
      const int b = vertex->spans[p].block;
      if (vertex->node.ports[p].role == Role::read) continue;
      is_needed = is_needed || kept.count(b) != 0 || fields.count(blocks_[b].operand.field) != 0;
    }
    if (!is_needed) continue;
    for (Span& span : part.vertices_.insert(part.vertices_.begin(), *vertex)->spans) {
      const auto [entry, is_new] = kept.try_emplace(span.block, static_cast<int>(part.blocks_.size()));
      if (is_new) part.blocks_.push_back(blocks_[span.block]);
      span.block = entry->second;
    }
  }
  return part;
}

}  // namespace larmor
