#include "core/memory.hpp"

#include <sys/resource.h>

#include <cmath>
#include <fstream>
#include <regex>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

TEST(Memory, TheTightestControlGroupCounts) {
  const Folder folder;
  folder.write("job/step/memory.max", "max\n");
  folder.write("job/memory.max", "3000000000\n");
  folder.write("memory.max", "8000000000\n");
  folder.write("memory/slurm/memory.limit_in_bytes", "2000000000\n");
  EXPECT_EQ(control_group_limit(folder.write("version 2", "0::/job/step\n"), folder / "").bytes, 3e9);
  EXPECT_EQ(control_group_limit(folder.write("version 1", "5:cpu:/job\n4:memory:/slurm/task\n"), folder / "").bytes,
            2e9);
  EXPECT_EQ(control_group_limit(folder.write("container", "0::/outside/name\n"), folder / "").bytes, 8e9);
  EXPECT_TRUE(std::isinf(control_group_limit(folder / "none", folder / "").bytes));
}

Outcome attempt_with_room(double bytes, const std::string& command, const std::string& deck) {
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{static_cast<rlim_t>(pages * static_cast<double>(sysconf(_SC_PAGE_SIZE)) + bytes), usual.rlim_max};
  setrlimit(RLIMIT_AS, &limit);
  Outcome result = attempt(command, deck);
  setrlimit(RLIMIT_AS, &usual);
  return result;
}

TEST(Memory, ALimitOfTheProcessRefusesAProblemByName) {
  expect_refusal(attempt_with_room(2e8, "check", decaying_scalar + periodic_box(3, 100) + steps(1, 1)),
                 "ulimit -v leaves");
}

TEST(Memory, LongAMatrixThatDoesNotFitIsNotAssembled) {
  const std::string deck = gas + periodic_box(3, 6) + order(3) + steps(1, 1) + preconditioned_by("LU") + R"(
      Terms/*=implicit; Initial Conditions/gas.n=1; Initial Conditions/gas.p=1 + 0.01*sin(2*pi*x))";
  expect_refusal(attempt_with_room(1e9, "run", deck), "do not fit in memory");
}

TEST(Memory, TheEstimateGrowsWithSensitivitiesAndSamples) {
  const auto megabytes = [](const std::string& more) {
    const std::string out = attempt("check", decaying_scalar + periodic_box(2, 64) + steps(1, 1) + more).out;
    std::smatch match;
    EXPECT_TRUE(std::regex_search(out, match, std::regex("about ([0-9]+) MB")));
    return std::stod(match[1]);
  };
  std::string parameters;
  Names names;
  for (int i = 0; i < 100; ++i) parameters += text("Definitions/", names.emplace_back(text("a", i)), "=1;");
  const double plain = megabytes("");
  const double of_a_vector = 128 * 128 * 8e-6;
  EXPECT_GT(megabytes(parameters + "Output/Sensitivities=" + joined(names)) - plain, 100 * 8 * of_a_vector);
  EXPECT_GT(megabytes("Output/Samples/line/Count=100000") - plain, 1e5 * 3 * 9 * 8e-6);
}

}  // namespace
}  // namespace larmor::test
