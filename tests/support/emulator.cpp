#include "support/emulator.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <fstream>
#include <regex>

#include "larmor/detail/core/error.hpp"

namespace larmor::test {
namespace {

/// Stands before a kernel. A thread runs ahead to its next barrier while the others wait, forwards in even blocks and
/// backwards in odd ones, so a barrier that is missing gives a wrong result.
constexpr const char* cuda_on_the_host = R"(
#include <ucontext.h>
#define __global__
#define __device__
#define __shared__
#define __noinline__
#define __dadd_rn(a, b) ((a) + (b))
#define __launch_bounds__(...)
extern "C" {
double fabs(double), sqrt(double), cbrt(double), exp(double), log(double), log10(double), erf(double), sin(double),
    cos(double), tan(double), asin(double), acos(double), atan(double), sinh(double), cosh(double), tanh(double),
    asinh(double), acosh(double), atanh(double), pow(double, double), atan2(double, double);
double shared_of_block[1 << 15];
}
static struct { unsigned x, y; } threadIdx, blockIdx;
static ucontext_t scheduler, contexts[32];
static bool is_waiting[32];
template <class T> static T __ldg(const T* from) { return *from; }
static void atomicAdd(double* to, double value) { *to += value; }
static void __syncwarp() {
  is_waiting[threadIdx.x % 32] = true;
  swapcontext(contexts + threadIdx.x % 32, &scheduler);
}
)";

/// Stands after it.
constexpr const char* launch_on_the_host = R"(
static void** words;
template <class... Parameters, int... Numbers>
static void call(void (*kernel)(Parameters...), Sequence<Numbers...>) { kernel(*(Parameters*)words[Numbers]...); }
template <class... Parameters>
static void call(void (*kernel)(Parameters...)) { call(kernel, Sequence<__integer_pack(int(sizeof...(Parameters)))...>()); }
extern "C" void launch(int blocks, int repetitions, int threads, int shared_bytes, void** parameters) {
  static char stacks[32][1 << 21];
  words = parameters;
  for (int warp = 0; warp < blocks * repetitions * threads / 32; ++warp) {
    const int block = warp / (threads / 32);
    blockIdx = {unsigned(block % blocks), unsigned(block / blocks)};
    for (int i = 0; i < shared_bytes / 8 + 64; ++i) shared_of_block[i] = __builtin_nan("");
    for (int lane = 0; lane < 32; ++lane) {
      getcontext(contexts + lane);
      contexts[lane].uc_stack = {stacks[lane], 0, sizeof stacks[lane]};
      contexts[lane].uc_link = &scheduler;
      makecontext(contexts + lane, [] { call(KERNEL); }, 0);
      is_waiting[lane] = true;
    }
    for (bool has_run = true; has_run;) {
      has_run = false;
      for (int turn = 0; turn < 32; ++turn) {
        const int lane = block % 2 == 0 ? turn : 31 - turn;
        if (!is_waiting[lane]) continue;
        is_waiting[lane] = false;
        has_run = true;
        threadIdx.x = warp % (threads / 32) * 32 + lane;
        swapcontext(&scheduler, contexts + lane);
      }
    }
  }
}
)";

std::filesystem::path unused_path(const std::string& extension) {
  static std::atomic<int> count = 0;
  return std::filesystem::temp_directory_path() / text("larmor-kernel-", getpid(), "-", count++, extension);
}

class Emulator final : public Toolchain {
 public:
  std::string identity() const override { return text(LARMOR_HOST_COMPILER, cuda_on_the_host, launch_on_the_host); }

  std::string compile(const std::string& source, const std::atomic<bool>& /*is_cancelled*/) const override {
    const std::filesystem::path input = unused_path(".cpp"), output = unused_path(".so");
    const std::size_t name = source.find(") larmor_") + 2;
    std::ofstream(input) << cuda_on_the_host << source << "template <int...> struct Sequence {};\n#define KERNEL "
                         << source.substr(name, source.find('(', name) - name) << launch_on_the_host;
    const int status =
        std::system(text(LARMOR_HOST_COMPILER, " -std=c++17 -w -shared -fPIC -pipe ", input, " -o ", output).c_str());
    if (status != 0) throw std::runtime_error(text(input, " did not compile"));
    std::string binary = text(std::ifstream(output, std::ios::binary).rdbuf());
    remove(input);
    remove(output);
    return binary;
  }

  Launcher load(const std::string& binary, const std::string& /*name*/, int /*shared_bytes*/) const override {
    const std::filesystem::path path = unused_path(".so");
    std::ofstream(path, std::ios::binary) << binary;
    const std::shared_ptr<void> library(dlopen(path.c_str(), RTLD_NOW), dlclose);
    remove(path);
    const auto launch = reinterpret_cast<void (*)(int, int, int, int, void**)>(dlsym(library.get(), "launch"));
    return [library, launch](const Grid& grid, std::vector<void*>& parameters) {
      launch(grid.blocks, grid.repetitions, grid.threads, grid.shared_bytes, parameters.data());
    };
  }
};

class CountingToolchain final : public Toolchain {
 public:
  CountingToolchain(bool asks_nvrtc, std::shared_ptr<std::atomic<int>> launches,
                    std::shared_ptr<std::atomic<int>> compilations)
      : asks_nvrtc_(asks_nvrtc), launches_(std::move(launches)), compilations_(std::move(compilations)) {}

  std::string identity() const override { return inner_->identity(); }

  std::string compile(const std::string& source, const std::atomic<bool>& is_cancelled) const override {
    ++*compilations_;
#if LARMOR_HAS_NVRTC
    if (asks_nvrtc_ && !on_gpu) compile_with_nvrtc(source, 90, is_cancelled);
#endif
    return inner_->compile(source, is_cancelled);
  }

  Launcher load(const std::string& binary, const std::string& name, int shared_bytes) const override {
    return [launcher = inner_->load(binary, name, shared_bytes), launches = launches_](const Grid& grid,
                                                                                       std::vector<void*>& parameters) {
      ++*launches;
      launcher(grid, parameters);
    };
  }

 private:
#if LARMOR_NVRTC
  ToolchainPtr inner_ = make_cuda_toolchain();
#else
  ToolchainPtr inner_ = std::make_shared<Emulator>();
#endif
  [[maybe_unused]] bool asks_nvrtc_;
  std::shared_ptr<std::atomic<int>> launches_, compilations_;
};

}  // namespace

GeneratedKernels::GeneratedKernels(bool asks_nvrtc)
    : launches_(std::make_shared<std::atomic<int>>()), compilations_(std::make_shared<std::atomic<int>>()) {
  const auto toolchain = std::make_shared<CountingToolchain>(asks_nvrtc, launches_, compilations_);
  before_ = std::exchange(KernelStore::current(),
                          std::make_shared<KernelStore>(toolchain, KernelCache(""), KernelChoice::interpreted));
}

GeneratedKernels::~GeneratedKernels() { KernelStore::current() = before_; }

}  // namespace larmor::test
