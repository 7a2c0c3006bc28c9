#pragma once

// All that a term of your own needs. Include this in one file only: it compiles Larmor's kernel.
//
// A term has handles (In, Source, Flux, CurlSource, Out, Sum) of a shape (Scalar, Vector, Tensor), and may have
// numbers. At a point, `at[handle]` reads or writes, `at.time()` is the time, and `Point::Real` is the type of a
// number. Vec has x, y and z, and the functions dot, cross, outer, apply and transpose. The term's constructor takes
// its numbers and handles from Keys, in larmor/detail/assembly/graph/keys.hpp.

#include "larmor/detail/assembly/backend/kernel.hpp"
#include "larmor/detail/physics/modules.hpp"
#include "larmor/term_library.hpp"

namespace larmor {
namespace detail {

/// A term that says `static constexpr bool is_traceable = false` is never run on traced numbers.
template <class Term, class = void>
inline constexpr bool is_traceable = true;
template <class Term>
inline constexpr bool is_traceable<Term, std::enable_if_t<!Term::is_traceable>> = false;

template <class Term>
Node node_of_term(const std::string& name, const std::shared_ptr<Answers>& answers) {
  if constexpr (is_traceable<Term>) {
    return node_from<Term>(name, answers);
  } else {
    Node node = build_node(
        name, [answers](const Wiring& wire) { return Term(Keys(*answers, wire)); }, [](const Term&, Point<Traced>&) {});
    node.tracer = nullptr;
    return node;
  }
}

}  // namespace detail

/// Compiles the terms into one kernel with the built-in ones. A deck names each by its `type`.
template <class... Terms>
TermLibrary compile_terms() {
  static_assert((std::is_constructible_v<Terms, const Keys&> && ...), "a term needs a constructor from larmor::Keys");
  return {compile_kernel<BuiltinNodes, TypeList<Terms...>>(), {{Terms::type, detail::node_of_term<Terms>}...}};
}

}  // namespace larmor
