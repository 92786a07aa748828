// This target's vector types, and the few operations that xsimd lacks. Everything in kernels/ has
// internal linkage, so that one target's code never stands in for another's.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>
#include <xsimd/xsimd.hpp>

#include "simd/kernels.hpp"

namespace posecue {
namespace {

using Floats = xsimd::batch<float, POSECUE_ARCH>;
using Ints = xsimd::batch<std::int32_t, POSECUE_ARCH>;
constexpr int kLanes = Floats::size;

inline Floats load(const float* from) { return Floats::load_unaligned(from); }

inline Ints load_bytes(const void* from) {
  return Ints::load_unaligned(static_cast<const std::int32_t*>(from));
}

inline std::int32_t load_four(const void* from) {
  std::int32_t four;
  std::memcpy(&four, from, sizeof four);
  return four;
}

inline Floats byte_of(Ints lanes, int index) {
  return xsimd::to_float((lanes >> (8 * index)) & 0xFF);
}

inline Floats lerp(Floats from, Floats to, Floats share) { return from + (to - from) * share; }

// Use these for `/` and xsimd::sqrt. On ARM those only refine an estimate, and round differently.
#if defined(__aarch64__)
inline Floats divide(Floats dividend, Floats divisor) { return vdivq_f32(dividend, divisor); }
inline Floats square_root(Floats values) { return vsqrtq_f32(values); }
#else
inline Floats divide(Floats dividend, Floats divisor) { return dividend / divisor; }
inline Floats square_root(Floats values) { return xsimd::sqrt(values); }
#endif

// Adds to each lane the products of its four features (0..127) and four signed weights.
inline Ints dot_add(Ints sums, Ints features, Ints weights) {
#if defined(__AVX512VNNI__)
  return _mm512_dpbusd_epi32(sums, features, weights);
#elif defined(__AVX2__)
  return sums +
         Ints(_mm256_madd_epi16(_mm256_maddubs_epi16(features, weights), _mm256_set1_epi16(1)));
#elif defined(__SSE2__)
  const __m128i even_weights = _mm_srai_epi16(_mm_slli_epi16(weights, 8), 8);
  return sums + Ints(_mm_madd_epi16(features & 0x00FF00FF, even_weights)) +
         Ints(_mm_madd_epi16(_mm_srli_epi16(features, 8), _mm_srai_epi16(weights, 8)));
#elif defined(__ARM_FEATURE_DOTPROD)
  return vdotq_s32(sums, vreinterpretq_s8_s32(features), vreinterpretq_s8_s32(weights));
#else
  // Two products of a feature below 128 fit in 16 bits.
  const int8x16_t a = vreinterpretq_s8_s32(features), b = vreinterpretq_s8_s32(weights);
  return vpadalq_s16(sums,
                     vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b)));
#endif
}

}  // namespace
}  // namespace posecue
