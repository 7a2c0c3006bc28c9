#include "io/graphviz.hpp"

#include <iomanip>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

/// Graphviz reads entities in a label, as well as backslashes.
std::string label(const std::string& name) {
  std::string plain;
  for (const char letter : name) plain += letter == '&' ? "&amp;" : std::string(1, letter);
  return text("label=", std::quoted(plain));
}

void write_dag(std::ostream& out, const Dag& dag, const std::string& id) {
  std::map<std::string, std::string> quantities;
  int count = 0;
  for (const Dag::Vertex& vertex : dag.vertices()) {
    const std::string node = text(id, "_node", count++);
    out << "      " << node << " [shape=box, style=filled, fillcolor=lightyellow, " << label(vertex.node.name)
        << "];\n";
    for (const Port& port : vertex.node.ports) {
      const std::string name = target_of(port);
      const auto [entry, is_new] = quantities.try_emplace(name, text(id, "_quantity", quantities.size()));
      if (is_new) out << "      " << entry->second << " [" << label(name) << "];\n";
      const bool reads = port.role == Role::read;
      out << "      " << (reads ? entry->second : node) << " -> " << (reads ? node : entry->second) << ";\n";
    }
  }
}

}  // namespace

void write_graphviz(std::ostream& out, const std::vector<DagGroup>& groups) {
  out << "digraph larmor {\n  rankdir=LR;\n";
  int count = 0;
  for (const DagGroup& group : groups) {
    out << "  subgraph cluster_" << count++ << " {\n    " << label(group.title) << ";\n";
    for (const auto& [title, dag] : group.dags) {
      if (!dag) continue;
      out << "    subgraph cluster_" << count << " {\n      " << label(title) << ";\n";
      write_dag(out, *dag, text("dag", count++));
      out << "    }\n";
    }
    out << "  }\n";
  }
  out << "}\n";
}

}  // namespace larmor
