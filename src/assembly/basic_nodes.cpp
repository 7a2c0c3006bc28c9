#include "larmor/detail/assembly/basic_nodes.hpp"

namespace larmor {
namespace {

std::string quantity_of(const std::string& variable) {
  if (contains({"x", "y", "z"}, variable)) return component_name(quantity::position, variable[0] - 'x');
  const auto derivative = Expression::as_derivative(variable);
  if (!derivative) return variable;
  const auto& [field, axis] = *derivative;
  const std::string stem = field.substr(0, field.size() - 2);
  for (int row = 0; row < 3; ++row) {
    if (component_name(stem, row) == field) return component_name(component_name(quantity::gradient(stem), row), axis);
  }
  return component_name(quantity::gradient(field), axis);
}

}  // namespace

Node formula_node(const std::string& name, const Expression& expression) {
  if (const auto value = expression.constant()) return make_node<Constant>(name, *value, name);
  return build_node(name, [name, variables = expression.variables,
                           code = to_device("expression", expression.code)](const Wiring& wire) {
    Formula formula{code.data(), static_cast<int>(code.size()), -1, {}, wire(name)};
    for (int i = 0; i < static_cast<int>(variables.size()); ++i) {
      const std::string& variable = variables[i];
      if (variable == "t") {
        formula.time_variable = i;
      } else {
        formula.variables[i] = wire(quantity_of(variable));
      }
    }
    return formula;
  });
}

Node lookup_node(const std::string& name, const std::string& argument, const std::vector<double>& arguments,
                 const std::vector<double>& values) {
  return build_node(name, [name, argument, x = to_device("arguments", arguments),
                           y = to_device("values", values)](const Wiring& wire) {
    return Lookup{x.data(), y.data(), static_cast<int>(x.size()), wire(argument), wire(name)};
  });
}

Node components_node(const std::string& name) {
  return make_node<Components>(name, component_name(name, 0), component_name(name, 1), component_name(name, 2), name);
}

Node supply_node(const std::string& name, const std::string& value, const std::string& variable, int width) {
  return width == 1 ? make_node<Supply<Scalar>>(name, value, variable)
                    : make_node<Supply<Vector>>(name, value, variable);
}

}  // namespace larmor
