#include <nlohmann/json.hpp>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;

TEST(Bench, LongChecksItsAnswersAndReportsEveryWork) {
  const Folder folder;
  const Outcome outcome = call({"bench", "--cells", "4", "--json", folder / "bench.json"});
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  const auto report = nlohmann::json::parse(folder.read("bench.json"));
  for (const char* key : {"triad_bytes_per_second", "peak_flops", "linear_iterations_per_step"})
    EXPECT_GT(report.at(key), 0) << key;
  EXPECT_EQ(report.at("results").size(), 12);
  for (const auto& entry : report.at("results").items()) EXPECT_THAT(outcome.out, HasSubstr(entry.key()));
  // Minus the integral of (1 + 3 u^2) |grad u|^2 + 3 u^4, which three Gauss points give exactly.
  EXPECT_NEAR(report["results"]["diffusion assembled Jacobian"]["u_J_u"], -99299.0 / 6000, 1e-10);
}

TEST(Bench, TakesOtherMeshes) {
  const Folder folder;
  const Outcome outcome =
      call({"bench", "--cells", "2", "--order", "1", "--only", "diffusion", "--set", "Mesh/Cell Type=simplex", "--set",
            "Mesh/Upper={2, 1, 1}", "--set", "Initial Conditions/c.u=1", "--json", folder / "bench.json"});
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  // Minus the integral of 3 u^4.
  EXPECT_NEAR(nlohmann::json::parse(folder.read("bench.json"))["results"]["diffusion assembled Jacobian"]["u_J_u"], -6,
              1e-10);
}

TEST(Bench, NamesTheNearestBenchmark) { expect_refusal(call({"bench", "--only", "maxwel"}), "'maxwell'"); }

TEST(Bench, EveryRunEndsWithWhereItsTimeWent) {
  const Outcome outcome = run(stirred_plasma + periodic_box(1, 4) + steps(1, 1e-3));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("where the time went:\n(  [a-z ]+[0-9.]+ s +[0-9]+%\n)+1 step in"));
}

}  // namespace
}  // namespace larmor::test
