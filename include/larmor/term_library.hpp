#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace larmor {

class Kernel;
struct Node;

namespace detail {
struct Answers;
}

/// The terms that a program adds to the built-in ones. `compile_terms` in larmor/term.hpp makes one; an empty one adds
/// none. Its members are not for use.
struct TermLibrary {
  std::shared_ptr<const Kernel> kernel;
  std::map<std::string, std::function<Node(const std::string&, const std::shared_ptr<detail::Answers>&)>> builders;
};

}  // namespace larmor
