#include "larmor/detail/assembly/graph/basic_nodes.hpp"

#include "assembly/graph/traced_formulas.hpp"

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
  if (const auto value = expression.constant())
    return make_node<Constant>(name, "", {{"Value", *value}, {"Result", name}});
  const auto build = [name, variables = expression.variables,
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
  };
  return build_node(name, build,
                    [code = expression.code](const Formula& formula, Point<Traced>& at) { trace(formula, code, at); });
}

Node lookup_node(const std::string& name, const std::string& argument, const std::vector<double>& arguments,
                 const std::vector<double>& values) {
  const auto build = [name, argument, x = to_device("arguments", arguments),
                      y = to_device("values", values)](const Wiring& wire) {
    return Lookup{x.data(), y.data(), static_cast<int>(x.size()), wire(argument), wire(name)};
  };
  return build_node(name, build, [](const Lookup& lookup, Point<Traced>& at) { trace(lookup, at); });
}

Node components_node(const std::string& name) { return make_node<Components>(name, "", {{"Vector", name}}); }

Node supply_node(const std::string& name, const std::string& value, const std::string& variable, int width) {
  const Settings settings{{"Value", value}, {"Variable", variable}};
  return width == 1 ? make_node<Supply<Scalar>>(name, "", settings) : make_node<Supply<Vector>>(name, "", settings);
}

Node weighted_node(const std::string& name, const std::string& coefficient, const std::string& variable) {
  return make_node<ScaledSupply<Vector>>(name, "", {{"Coefficient", coefficient}, {"Variable", variable}});
}

Node flux_node(const std::string& name, const std::string& value, const std::string& variable) {
  return make_node<Carry>(name, "", {{"Value", value}, {"Variable", variable}});
}

Node normal_part_node(const std::string& name, const std::string& value, const std::string& variable) {
  return make_node<NormalPart>(name, "", {{"Value", value}, {"Variable", variable}});
}

Node summand_node(const std::string& sum, double factor, const std::string& value) {
  return make_node<Summand>(sum, "", {{"Factor", factor}, {"Value", value}, {"Sum", sum}});
}

Node parameter_node(const std::string& name, double value, int number) {
  return make_node<Parameter>(name, "", {{"Value", value}, {"Number", static_cast<double>(number)}, {"Result", name}});
}

}  // namespace larmor
