// Ranges of mathematical integers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace cudalint::analysis {

/// Wide enough for every C integer, signed or not, and for their sums.
using Int = __int128;

inline Int magnitude(Int Value) { return Value < 0 ? -Value : Value; }
inline Int floorDiv(Int A, Int B) { return A / B - (A % B != 0 && (A < 0) != (B < 0)); }
inline Int ceilDiv(Int A, Int B) { return -floorDiv(-A, B); }
inline Int greatestCommonDivisor(Int A, Int B) {
  return B == 0 ? magnitude(A) : greatestCommonDivisor(B, A % B);
}

/// Both ends are included. An end at Infinity is no bound.
struct Interval {
  static constexpr Int Infinity = Int(1) << 100;

  Int Low = -Infinity;
  Int High = Infinity;

  static Interval point(Int Value) { return {Value, Value}; }
  static Interval atLeast(Int Value) { return {Value, Infinity}; }
  static Interval atMost(Int Value) { return {-Infinity, Value}; }
  static Interval boolean() { return {0, 1}; }
  static Interval ofWidth(unsigned Bits, bool IsSigned) {
    Int Count = Int(1) << std::clamp(Bits, 1U, 64U);
    return IsSigned ? Interval{-Count / 2, Count / 2 - 1} : Interval{0, Count - 1};
  }

  static Int saturate(Int Value) { return std::clamp(Value, -Infinity, Infinity); }
  static Int multiply(Int A, Int B) {
    constexpr Int Small = Int(1) << 49;
    bool Fits = (magnitude(A) < Small && magnitude(B) < Small) || A == 0 ||
                magnitude(B) < Infinity / magnitude(A);
    if (Fits)
      return A * B;
    return B == 0 ? 0 : (A < 0) == (B < 0) ? Infinity : -Infinity;
  }

  bool isEmpty() const { return Low > High; }
  bool contains(Int Value) const { return Low <= Value && Value <= High; }
  bool contains(Interval Other) const { return Low <= Other.Low && Other.High <= High; }
  std::optional<Int> single() const {
    return Low == High && magnitude(Low) < Infinity ? std::optional(Low) : std::nullopt;
  }
  bool operator==(const Interval &) const = default;

  Interval meet(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  Interval hull(Interval Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }

  Interval operator-() const { return {-High, -Low}; }
  Interval operator+(Interval Other) const {
    return {Low == -Infinity || Other.Low == -Infinity ? -Infinity : saturate(Low + Other.Low),
            High == Infinity || Other.High == Infinity ? Infinity : saturate(High + Other.High)};
  }
  Interval operator*(Interval Other) const {
    auto [Least, Most] = std::minmax({multiply(Low, Other.Low), multiply(Low, Other.High),
                                      multiply(High, Other.Low), multiply(High, Other.High)});
    return {Least, Most};
  }
  /// The integers X for which X * Factor lies in this interval.
  Interval dividedExactly(Int Factor) const {
    if (Factor < 0)
      return (-*this).dividedExactly(-Factor);
    return {Low == -Infinity ? Low : ceilDiv(Low, Factor),
            High == Infinity ? High : floorDiv(High, Factor)};
  }
};

/// The number as a C integer with this range holds it.
inline Int wrap(Int Number, Interval Range) {
  Int Count = Range.High - Range.Low + 1;
  return Number - floorDiv(Number - Range.Low, Count) * Count;
}

} // namespace cudalint::analysis
