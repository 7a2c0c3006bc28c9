// Stops a program on a processor that lacks instructions which this build uses.

#if defined(__x86_64__) && defined(__AVX__)

#include <cstdio>
#include <cstdlib>

#define LARMOR_TEXT_OF(macro) #macro
/// The name, if the compiler has defined the macro as 1 and the processor lacks that set of instructions.
#define LARMOR_IF_LACKING(macro, name) \
  (LARMOR_TEXT_OF(macro)[0] == '1' && !__builtin_cpu_supports(name) ? (name) : nullptr)

namespace {

__attribute__((target("arch=x86-64"))) void stop_on_a_lesser_processor() {
  __builtin_cpu_init();
  const char* const sets[] = {LARMOR_IF_LACKING(__AVX__, "avx"),
                              LARMOR_IF_LACKING(__AVX2__, "avx2"),
                              LARMOR_IF_LACKING(__FMA__, "fma"),
                              LARMOR_IF_LACKING(__BMI2__, "bmi2"),
                              LARMOR_IF_LACKING(__AVX512F__, "avx512f"),
                              LARMOR_IF_LACKING(__AVX512VL__, "avx512vl"),
                              LARMOR_IF_LACKING(__AVX512BW__, "avx512bw"),
                              LARMOR_IF_LACKING(__AVX512DQ__, "avx512dq"),
                              LARMOR_IF_LACKING(__AVX512VBMI__, "avx512vbmi"),
                              LARMOR_IF_LACKING(__AVX512VBMI2__, "avx512vbmi2"),
                              LARMOR_IF_LACKING(__AVX512VNNI__, "avx512vnni"),
                              LARMOR_IF_LACKING(__AVX512VPOPCNTDQ__, "avx512vpopcntdq")};
  for (const char* lacking : sets) {
    if (lacking == nullptr) continue;
    std::fputs("error: this Larmor was built for a processor with the instructions ", stderr);
    std::fputs(lacking, stderr);
    std::fputs(", which this one lacks. Build it here, or with -DLARMOR_NATIVE=OFF\n", stderr);
    std::_Exit(3);
  }
}

}  // namespace

// A constructor would be too late: those of Trilinos's shared libraries call this program's copies of their templates.
// Only a program can have this section, so only programs tell the linker to take this symbol.
extern "C" {
__attribute__((section(".preinit_array"))) void (*larmor_processor_check)() = stop_on_a_lesser_processor;
}

#endif
