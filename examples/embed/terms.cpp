#include "terms.hpp"

#include <larmor/term.hpp>

/// A body radiates to its surroundings: dT/dt -= emissivity (T^4 - ambient^4).
struct Radiation {
  static constexpr const char* type = "Radiation";
  double emissivity;
  larmor::In<larmor::Scalar> temperature, ambient;
  larmor::Source<larmor::Scalar> heating;

  explicit Radiation(const larmor::Keys& keys)
      : emissivity(keys.number("Emissivity")),
        temperature(keys.field("Temperature")),
        ambient(keys.expression("Ambient")),
        heating(keys.field("Temperature")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[heating] -= emissivity * (pow(at[temperature], 4.0) - pow(at[ambient], 4.0));
  }
};

larmor::TermLibrary my_terms() { return larmor::compile_terms<Radiation>(); }
