#pragma once

#include <Kokkos_Macros.hpp>

namespace larmor {

/// Unlike std::max it is a value, and NaN if either is.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T larger(const T& a, const T& b) {
  return a > b || a != a ? a : b;  // NOLINT(misc-redundant-expression): the test for NaN, for any scalar
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T smaller(const T& a, const T& b) {
  return a < b || a != a ? a : b;  // NOLINT(misc-redundant-expression): as above
}

/// a < b ? then : otherwise. Unlike a branch, it does not double the paths that tracing a node must follow.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T if_less(const T& a, const T& b, const T& then, const T& otherwise) {
  return a < b ? then : otherwise;
}

/// Three components. With vectors as components it is a tensor, row by row.
template <class T>
struct Vec {
  T x, y, z;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<T> operator+(const Vec<T>& a, const Vec<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<T> operator-(const Vec<T>& a, const Vec<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Factor, class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<T> operator*(const Factor& factor, const Vec<T>& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

template <class Divisor, class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<T> operator/(const Vec<T>& a, const Divisor& divisor) {
  return T(1.0 / divisor) * a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T dot(const Vec<T>& a, const Vec<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<T> cross(const Vec<T>& a, const Vec<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A tensor times a vector.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<T> apply(const Vec<Vec<T>>& a, const Vec<T>& b) {
  return {dot(a.x, b), dot(a.y, b), dot(a.z, b)};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<Vec<T>> transpose(const Vec<Vec<T>>& a) {
  return {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
}

/// The tensor a b^T.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<Vec<T>> outer(const Vec<T>& a, const Vec<T>& b) {
  return {a.x * b, a.y * b, a.z * b};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec<Vec<T>> plus_diagonal(Vec<Vec<T>> tensor, const T& diagonal) {
  tensor.x.x += diagonal;
  tensor.y.y += diagonal;
  tensor.z.z += diagonal;
  return tensor;
}

}  // namespace larmor
