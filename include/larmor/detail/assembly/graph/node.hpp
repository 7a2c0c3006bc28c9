#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

#include "larmor/detail/assembly/graph/point.hpp"

namespace larmor {

/// The names of quantities that the engine itself provides.
namespace quantity {

inline const std::string position = "point position";
/// On the boundary, where a linear function has the value of its `inward_mean`.
inline const std::string inward_position = position + " of the inward mean";
/// On a face, the unit normal that points out of the cell.
inline const std::string normal = "face normal";
/// The sum over the axes of 1 / (the cell's width along it).
inline const std::string inverse_width = "inverse cell width";
/// The number of the part of the mesh's regions that holds the cell.
inline const std::string region = "cell region";

/// The sum of all blocks' energy densities.
inline const std::string total_energy = "total energy";

/// The variable of CellSums.
inline const std::string cell_sum = "cell sum";

/// A block's quantity or term.
inline std::string of(const std::string& block, const std::string& name) { return block + "." + name; }
inline std::string gradient(const std::string& variable) { return variable + " gradient"; }
inline std::string curl(const std::string& variable) { return "curl " + variable; }
inline std::string divergence(const std::string& variable) { return "div " + variable; }
/// The polynomial through a quantity's values at the nodes, if it is among a field's interpolants.
inline std::string interpolant(const std::string& name) { return "interpolant of " + name; }
/// On the boundary, a variable's mean along the line through the cell.
inline std::string inward_mean(const std::string& variable) { return "inward mean of " + variable; }
/// On a face, the quantity as it is on the other side.
inline std::string outside(const std::string& name) { return "outside " + name; }

}  // namespace quantity

/// Which factor of an Instant a node is multiplied by.
enum class Weighing : int { term, mass, constraint, extra_mass };

/// One handle of a node.
struct Port {
  std::string quantity;
  Role role;
  int width;
};

/// Turns the names of quantities into handles: `In<Vector> velocity = wire("ion.u")`.
class Wiring {
 public:
  struct Named {
    const Wiring& wiring;
    std::string name;

    template <Role HandleRole, class Shape>
    operator Handle<HandleRole, Shape>() const {
      return {wiring.connect_({name, HandleRole, width_of<Shape>})};
    }
  };

  explicit Wiring(std::function<Slot(const Port&)> connect) : connect_(std::move(connect)) {}
  Named operator()(std::string name) const { return {*this, std::move(name)}; }

 private:
  std::function<Slot(const Port&)> connect_;
};

using Bytes = std::vector<unsigned char>;

template <class Struct>
Bytes bytes_of(const Struct& value) {
  static_assert(std::is_trivially_copyable_v<Struct>, "this is copied to the device: it may hold numbers and handles");
  static_assert(alignof(Struct) <= alignof(double));
  Bytes bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

/// Runs a node on traced numbers, with a slot for each port.
using Tracer = std::function<void(const std::vector<Slot>&, Point<Traced>&)>;

/// A function of a point with the quantities that it is wired to: a vertex of the DAG.
struct Node {
  std::string name;
  std::type_index type;
  std::vector<Port> ports;
  /// The function's struct, with a slot for each port.
  std::function<Bytes(const std::vector<Slot>&)> bind;
  std::shared_ptr<const Tracer> tracer;
  Axes axes = Axes::mixed;
  bool is_conservative = false;  ///< On a face: what it takes from one cell, it gives to the other.

  /// Whether it has a part in a variable's equation.
  bool adds_to(const std::string& variable) const {
    return std::any_of(ports.begin(), ports.end(),
                       [&](const Port& port) { return port.role >= Role::source && port.quantity == variable; });
  }
};

template <class Struct, class = void>
inline constexpr Axes axes_of = Axes::mixed;
template <class Struct>
inline constexpr Axes axes_of<Struct, std::enable_if_t<std::is_same_v<decltype(Struct::axes), const Axes>>> =
    Struct::axes;

template <class Struct, class = void>
inline constexpr bool conserves = false;
template <class Struct>
inline constexpr bool conserves<Struct, std::enable_if_t<Struct::is_conservative>> = true;

/// `build` takes a Wiring and returns the struct. It is called once to learn the ports, and again for each kernel.
/// `trace` takes the struct and a point of traced numbers.
template <class Build, class Trace>
Node build_node(std::string name, Build build, Trace trace) {
  std::vector<Port> ports;
  const auto sample = build(Wiring([&](const Port& port) {
    ports.push_back(port);
    return Slot{};
  }));
  const auto in_slots = [build](const std::vector<Slot>& slots) {
    auto next = slots.begin();
    return build(Wiring([&](const Port&) { return *next++; }));
  };
  using Struct = std::decay_t<decltype(sample)>;
  Node node{std::move(name), typeid(Struct), std::move(ports), {}, {}, axes_of<Struct>, conserves<Struct>};
  node.bind = [in_slots](const std::vector<Slot>& slots) { return bytes_of(in_slots(slots)); };
  node.tracer = std::make_shared<const Tracer>(
      [in_slots, trace](const std::vector<Slot>& slots, Point<Traced>& at) { trace(in_slots(slots), at); });
  return node;
}

template <class Build>
Node build_node(std::string name, Build build) {
  return build_node(std::move(name), std::move(build), [](const auto& function, Point<Traced>& at) { function(at); });
}

template <class... Types>
struct TypeList {};

/// The types of several lists in one.
template <class... Lists>
struct Joined {
  using Type = TypeList<>;
};
template <class... Types>
struct Joined<TypeList<Types...>> {
  using Type = TypeList<Types...>;
};
template <class... First, class... Second, class... Rest>
struct Joined<TypeList<First...>, TypeList<Second...>, Rest...> : Joined<TypeList<First..., Second...>, Rest...> {};

}  // namespace larmor
