#include "assembly/team_shape.hpp"

#include <algorithm>

namespace larmor {

TeamShape TeamShape::of(const Program& program) {
  int rows = program.lasting_rows + program.passing_rows;
  if (!on_gpu) return {1, 1, rows};
  const auto env = [](const char* name, int fallback) { const char* v = getenv(name); return v ? atoi(v) : fallback; };
  rows += (env("L_MOD", 5) - rows % 16 + 16) % 16;
  const int threads = env("L_THREADS", 128);
  const int least_crew = std::min(threads, std::max(1, program.points * env("L_LEAST", 30) / 100));
  const int most_crew = std::max(32, program.points * env("L_MOST", 200) / 100);
  const int batches = std::clamp(env("L_BYTES", most_shared_bytes - 8) / (rows * 8), 1, threads / least_crew);
  const TeamShape shape{batches, std::min(threads / batches, most_crew), rows, env("L_MODE", 0)};
  if (getenv("L_SHOW")) printf("%s: code %zu rows %d batches %d crew %d\n", program.label.c_str(), program.code.size(), rows, batches, shape.crew);
  return shape;
}

}  // namespace larmor
