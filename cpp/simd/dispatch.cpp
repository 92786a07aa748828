#include "simd/dispatch.hpp"

#include <cstdlib>
#include <stdexcept>

#if defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace posecue {

extern const Kernels sse2, avx2, avx512vnni, neon, neondot;

namespace {

#if defined(__aarch64__)
bool has_dot_product() {
#if defined(__APPLE__)
  int present = 0;
  std::size_t size = sizeof present;
  return sysctlbyname("hw.optional.arm.FEAT_DotProd", &present, &size, nullptr, 0) == 0 && present;
#elif defined(__linux__)
  return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
#else
  return false;
#endif
}
#endif

std::vector<const Kernels*> supported() {
#if defined(__x86_64__)
  std::vector<const Kernels*> tables;
  if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    tables.push_back(&avx512vnni);
  }
  if (__builtin_cpu_supports("avx2")) tables.push_back(&avx2);
  tables.push_back(&sse2);
  return tables;
#else
  if (has_dot_product()) return {&neondot, &neon};
  return {&neon};
#endif
}

}  // namespace

std::vector<std::string> supported_targets() {
  std::vector<std::string> names;
  for (const Kernels* table : supported()) names.emplace_back(table->target);
  return names;
}

const Kernels& kernels_for(std::string target) {
  const char* forced = std::getenv("POSECUE_SIMD");
  if (target.empty() && forced) target = forced;
  std::string choices;
  for (const Kernels* table : supported()) {
    if (target.empty() || target == table->target) return *table;
    choices += (choices.empty() ? "" : ", ") + std::string(table->target);
  }
  throw std::invalid_argument("POSECUE_SIMD must name a target that this processor runs: " +
                              choices);
}

}  // namespace posecue
