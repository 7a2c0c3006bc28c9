#include <nvrtc.h>
#include <stdexcept>

#include "assembly/backend/toolchain.hpp"

namespace larmor {
namespace {

void require_of_nvrtc(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) throw std::runtime_error(nvrtcGetErrorString(result));
}

}  // namespace

std::string nvrtc_identity(int architecture) {
  int major = 0, minor = 0;
  require_of_nvrtc(nvrtcVersion(&major, &minor));
  return "NVRTC " + std::to_string(major) + "." + std::to_string(minor) + " for sm_" + std::to_string(architecture);
}

std::string compile_with_nvrtc(const std::string& source, int architecture, const std::atomic<bool>& is_cancelled) {
  nvrtcProgram program = nullptr;
  require_of_nvrtc(nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, nvrtcResult (*)(nvrtcProgram*)> owner(&program, nvrtcDestroyProgram);
  const auto cancels = [](void* flag, void* /*reserved*/) {
    return *static_cast<const std::atomic<bool>*>(flag) ? 1 : 0;
  };
  require_of_nvrtc(nvrtcSetFlowCallback(program, cancels, const_cast<std::atomic<bool>*>(&is_cancelled)));
  const std::string target = "--gpu-architecture=sm_" + std::to_string(architecture);
  const std::vector<const char*> options{target.c_str(), "--std=c++17", "--disable-warnings"};
  const nvrtcResult result = nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  std::size_t size = 0;
  if (result != NVRTC_SUCCESS) {
    require_of_nvrtc(nvrtcGetProgramLogSize(program, &size));
    std::string log(size, '\0');
    require_of_nvrtc(nvrtcGetProgramLog(program, log.data()));
    log.pop_back();
    throw std::runtime_error(nvrtcGetErrorString(result) + (": " + log));
  }
  require_of_nvrtc(nvrtcGetCUBINSize(program, &size));
  std::string binary(size, '\0');
  require_of_nvrtc(nvrtcGetCUBIN(program, binary.data()));
  return binary;
}

}  // namespace larmor
