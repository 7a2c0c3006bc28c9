#pragma once

namespace larmor {

/// What every generated kernel starts with, after the constants of its layout and INSERT_INLINING.
inline constexpr const char* kernel_prelude = R"cuda(
using Size = long long;

struct FaceLink {
  int cell;
  int node_order;
  bool interior;
};

template <class T>
__device__ inline T load(const T* from) { return __ldg(from); }

__device__ inline void add(double* to, double value) { atomicAdd(to, value); }

__device__ inline double coefficient(double unknown, int dof, int left_out) {
  return (dof & left_out) != 0 ? 0.0 : (dof & negated) != 0 ? -unknown : unknown;
}

__device__ inline void scatter_strong(double value, int dof, double* field, int owned) {
  if (dof >> flag_bits < owned && (dof & (dirichlet | home)) == home)
    add(field + (dof >> flag_bits), (dof & negated) != 0 ? -value : value);
}

__device__ inline void scatter(double value, int dof, double* field, int owned, double* for_others, int first) {
  const int ghost = (dof >> flag_bits) - owned;
  if ((dof & dirichlet) == 0 && (ghost < 0 || for_others != nullptr))
    add(ghost < 0 ? field + (dof >> flag_bits) : for_others + (first + ghost), (dof & negated) != 0 ? -value : value);
}

__device__ inline unsigned place_of_entry(const unsigned* places, int entry) {
  return entry < 0 ? nowhere : load(places + entry);
}

__device__ INSERT_INLINING void insert(double value, double* matrix, unsigned place) {
  if (place != nowhere) add(matrix + place / 2, place % 2 != 0 ? -value : value);
}

__device__ inline int interval(const double* arguments, int count, double x) {
  int i = 0;
  for (int left = count - 1; left > 1; left -= left / 2) i += arguments[i + left / 2] <= x ? left / 2 : 0;
  return i;
}

#ifdef __CUDA_ARCH__
// The library's functions branch for subnormal numbers, which splits a kernel into short runs of instructions. These
// take such numbers for 0. They refine the hardware's 20 bits by a step of third order, to an error of one last place.
// The estimate stands where it is 0 or infinite.
__device__ inline double reciprocal(double x) {
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x, y, 1.0);
  return fabs(error) < 1.0 ? fma(fma(error, error, error), y, y) : y;
}

__device__ inline double square_root(double x) {
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double root = x * y, error = fma(-root, y, 1.0);
  return fabs(error) < 1.0 ? fma(fma(0.375, error, 0.5) * error, root, root)
                           : fabs(x) < 0x1p-1022 ? 0.0 : x < 0.0 ? y : x;
}
#else
__device__ inline double reciprocal(double x) { return 1.0 / x; }
__device__ inline double square_root(double x) { return sqrt(x); }
#endif
)cuda";

}  // namespace larmor
