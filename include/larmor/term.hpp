#pragma once

// All that a term of your own needs. Include this in one file only: it compiles Larmor's kernel.
//
// A term has handles (In, Source, Flux, CurlSource, Out, Sum) of a shape (Scalar, Vector, Tensor), and may have
// numbers. At a point, `at[handle]` reads or writes, `at.time()` is the time, and `Point::Real` is the type of a
// number. Vec has x, y and z, and the functions dot, cross, outer, apply and transpose.

#include "larmor/detail/assembly/answers.hpp"
#include "larmor/detail/assembly/kernel.hpp"
#include "larmor/detail/physics/builtin_nodes.hpp"
#include "larmor/term_library.hpp"

namespace larmor {

/// The block of the deck that names a term. Every key that is asked for is required, and no other is allowed. All but
/// `number` give a handle of any kind.
class Keys {
 public:
  Keys(detail::Answers& answers, const Wiring& wire) : answers_(answers), wire_(wire) {}

  double number(const std::string& key) const { return answers_.to(key, detail::Answers::number).number; }
  /// The field or other quantity that the key names, such as "c.u" or "ion.momentum".
  auto field(const std::string& key) const { return wire_(name_in(key)); }
  auto gradient(const std::string& key) const { return wire_(quantity::gradient(name_in(key))); }
  /// A quantity of the block that the key names: `of("Species", "n")`.
  auto of(const std::string& key, const std::string& quantity) const { return wire_(name_in(key) + "." + quantity); }
  /// A quantity of this block, which an Out can define.
  auto own(const std::string& quantity) const { return wire_(answers_.block + "." + quantity); }
  /// The value of the key's expression, which may depend on place, time and state.
  auto expression(const std::string& key) const {
    return wire_(answers_.to(key, detail::Answers::expression).quantity);
  }

 private:
  const std::string& name_in(const std::string& key) const { return answers_.to(key, detail::Answers::name).quantity; }

  detail::Answers& answers_;
  const Wiring& wire_;
};

/// Compiles the terms into one kernel with the built-in ones. A deck names each by its `type`.
template <class... Terms>
TermLibrary compile_terms() {
  static_assert((std::is_constructible_v<Terms, const Keys&> && ...), "a term needs a constructor from larmor::Keys");
  using AnswersPtr = std::shared_ptr<detail::Answers>;
  return {compile_kernel<BuiltinNodes, TypeList<Terms...>>(),
          {{Terms::type, [](const std::string& name, const AnswersPtr& answers) {
              return build_node(name, [answers](const Wiring& wire) { return Terms(Keys(*answers, wire)); });
            }}...}};
}

}  // namespace larmor
