#include <fstream>

#include "larmor/assembler.hpp"
#include "larmor/term.hpp"
#include "support/decks.hpp"
#include "support/emulator.hpp"
#include "support/parameters.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Conduction {
  static constexpr const char* type = "Conduction";
  In<Scalar> conductivity;
  In<Vector> gradient;
  Flux<Scalar> flux;

  explicit Conduction(const Keys& keys)
      : conductivity(keys.expression("Conductivity")), gradient(keys.gradient("Of")), flux(keys.field("Of")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[flux] -= at[conductivity] * at[gradient];
  }
};

struct Square {
  static constexpr const char* type = "Square";
  double offset;
  In<Scalar> value;
  Out<Scalar> result;

  explicit Square(const Keys& keys)
      : offset(keys.number("Offset")), value(keys.field("Of")), result(keys.field("Gives")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[result] = offset + at[value] * at[value];
  }
};

/// Its formula changes with the time. With a whole part, it has none that could be traced.
struct Heater {
  static constexpr const char* type = "Heater";
  double takes_whole_part;
  In<Scalar> value;
  Source<Scalar> source;

  explicit Heater(const Keys& keys)
      : takes_whole_part(keys.number("Whole")), value(keys.field("Of")), source(keys.field("Of")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const double ramp = std::sin(300 * at.time());
    if (takes_whole_part != 0) at[source] += std::floor(Sacado::ScalarValue<Real>::eval(at[value]));
    if (at.time() < 0.005) {
      at[source] += ramp * at[value];
    } else if (at[value] > 0.1) {
      at[source] -= ramp * exp(at[value]);
    }
  }
};

/// It could not be traced: it asks Sacado for a value, and has a path that ends the program.
struct Guarded {
  static constexpr const char* type = "Guarded";
  static constexpr bool is_traceable = false;
  In<Scalar> value;
  Source<Scalar> source;

  explicit Guarded(const Keys& keys) : value(keys.field("Of")), source(keys.field("Of")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    if constexpr (!std::is_same_v<typename Point::Real, double>) {
      if (at[value].val() > 1e9) Kokkos::abort("too hot");
    }
    if (at[value] < -1e9) Kokkos::abort("too cold");
    at[source] -= at[value];
  }
};

Assembler with_own_terms(const std::string& deck) {
  return {MPI_COMM_WORLD, parameters_of(deck), {compile_terms<Conduction, Square, Heater, Guarded>()}};
}

const std::string rod = periodic_box(1, 8) + tight + steps(20, 0.01) + R"(Physics/c/Type=Scalar
    Initial Conditions/c.u=sin(2*pi*x); Output/Integrals/I=c.u^2;)";
const std::string compiled = rod + R"(
    Physics/k/Type=Square; Physics/k/Of=c.u; Physics/k/Offset=0.1; Physics/k/Gives=k.value
    Physics/heat/Type=Conduction; Physics/heat/Of=c.u; Physics/heat/Conductivity=0.1*k.value;)";

TEST(OwnTerms, OneThatGivesNothingFailsTheCheckOfDerivatives) {
  const auto error_with = [](const std::string& more) {
    const Assembler assembler = with_own_terms(compiled + more);
    return assembler.check_derivatives(0, *assembler.initial_state()).at("heat.conduction");
  };
  EXPECT_EQ(error_with("Physics/heat/Conductivity=0"), 1);
  EXPECT_LT(error_with("Physics/heat/Conductivity=c.u^2; Initial Conditions/c.u=0"), 1e-5);
}

TEST(OwnTerms, GetDerivativesAndEitherSideAsADecksOwnDo) {
  for (const std::string side : {"explicit", "implicit"}) {
    const Assembler assembler = with_own_terms(compiled + "Terms/heat.conduction=" + side);
    EXPECT_LT(assembler.check_derivatives(0, *assembler.initial_state()).at("heat.conduction"), 1e-8);
    assembler.stepper().advance(0.01);
    const Outcome typed = run(rod + diffusing("c", "0.1*(0.1 + c.u^2)") + "Terms/*=" + side);
    EXPECT_NEAR(assembler.stepper().measurements().at("I"), typed.history().at("I").back(), 1e-12);
  }
}

double integral_with_heater(const std::string& whole) {
  const Assembler assembler = with_own_terms(
      compiled + "Terms/*=explicit; Physics/on/Type=Heater; Physics/on/Of=c.u; Physics/on/Whole=" + whole);
  assembler.stepper().advance(0.01);
  return assembler.stepper().measurements().at("I");
}

TEST(OwnTerms, LongTheirGeneratedKernelsFollowTheTime) {
  const GeneratedKernels kernels;
  const double expected = integral_with_heater("0");
  GeneratedKernels::choose(KernelChoice::generated);
  EXPECT_NEAR(integral_with_heater("0"), expected, 1e-13);
  const int compilations = kernels.compilations();
  integral_with_heater("0;" + steps(33, 0.01));
  EXPECT_EQ(kernels.compilations(), compilations);  // Other times need no other kernels.
}

TEST(OwnTerms, LongOneThatCannotBeTracedStaysInterpreted) {
  const GeneratedKernels kernels;
  const double expected = integral_with_heater("1");
  GeneratedKernels::choose(KernelChoice::automatic);
  testing::internal::CaptureStderr();
  EXPECT_NEAR(integral_with_heater("1"), expected, 1e-13);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("'on.heater' cannot be traced"));
  GeneratedKernels::choose(KernelChoice::generated);
  EXPECT_THAT([] { integral_with_heater("1"); }, ThrowsMessage<std::runtime_error>(HasSubstr("cannot be traced")));
}

TEST(OwnTerms, LongOneMayDeclineToBeTraced) {
  const GeneratedKernels kernels;
  GeneratedKernels::choose(KernelChoice::automatic);
  const auto integral = [](const std::string& more) {
    const Assembler assembler = with_own_terms(compiled + "Terms/*=explicit;" + more);
    assembler.stepper().advance(0.01);
    return assembler.stepper().measurements().at("I");
  };
  testing::internal::CaptureStderr();
  const double found = integral("Physics/on/Type=Guarded; Physics/on/Of=c.u;");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("is_traceable is false"));
  EXPECT_NEAR(found, integral("Physics/c/decay/Source=-c.u;"), 1e-13);
}

TEST(OwnTerms, MistakesInTheirWiringAreNamed) {
  const std::string second = "Physics/j/Type=Square; Physics/j/Offset=0; Physics/j/Of=k.value;";
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"Physics/k/Of=c.v", "k.square needs 'c.v', which nothing defines. Did you mean 'c.u'"},
      {second + "Physics/j/Gives=k.value", "already defined: k.value"},
      {second + "Physics/j/Gives=j.value; Physics/k/Of=j.value", "circular dependency among"},
      {"Physics/k/Ofset=1", "'Offset'"},
      {"Physics/c/Space=L2", "in L2"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { with_own_terms(compiled + mistake.first); },
                ThrowsMessage<InputError>(HasSubstr(mistake.second)));
}

TEST(Tutorials, ShowTheCodeThatIsCompiled) {
  const auto content = [](const std::string& path) { return text(std::ifstream(LARMOR_SOURCE "/" + path).rdbuf()); };
  std::string compiled_code;
  for (const char* name : {"terms.cpp", "run_deck.cpp", "newton.cpp", "cooling.yaml"})
    compiled_code += content(text("examples/embed/", name));
  for (const char* name : {"docs/add-a-term.md", "docs/embedding.md"}) {
    const std::string page = content(name);
    int blocks = 0;
    for (std::size_t start = 0; (start = page.find("```cpp\n", start)) != std::string::npos; ++blocks) {
      start = page.find('\n', start) + 1;
      EXPECT_THAT(compiled_code, HasSubstr(page.substr(start, page.find("```", start) - start)));
    }
    EXPECT_GT(blocks, 0) << name;
  }
}

}  // namespace
}  // namespace larmor::test
