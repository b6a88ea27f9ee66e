// Serialises plain structs, for the cache and for the results of worker processes.
// To make a struct serialisable, list its members in a function `fields`:
//   void fields(auto &Visit, Point &P) { Visit(P.X, P.Y); }
// The bytes are only ever read by the build that wrote them.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

#include <bit>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

class Packer {
public:
  void operator()(const auto &...Values) { (put(Values), ...); }

  std::string Bytes;

private:
  void putNumber(uint64_t Number) {
    for (; Number >= 0x80; Number >>= 7)
      Bytes += static_cast<char>(Number | 0x80);
    Bytes += static_cast<char>(Number);
  }

  template <typename T> void put(const std::optional<T> &Value) {
    putNumber(Value.has_value());
    if (Value)
      put(*Value);
  }

  template <typename T> void put(const std::vector<T> &Values) {
    putNumber(Values.size());
    for (const T &Value : Values)
      put(Value);
  }

  template <typename T> void put(const T &Value) {
    if constexpr (std::is_convertible_v<const T &, llvm::StringRef>) {
      llvm::StringRef Text = Value;
      putNumber(Text.size());
      Bytes += Text;
    } else if constexpr (std::is_same_v<T, double>) {
      putNumber(std::bit_cast<uint64_t>(Value));
    } else if constexpr (std::is_scalar_v<T>) {
      putNumber(static_cast<uint64_t>(Value));
    } else {
      fields(*this, const_cast<T &>(Value));
    }
  }
};

class Unpacker {
public:
  explicit Unpacker(llvm::StringRef Bytes) : Rest(Bytes) {}

  void operator()(auto &...Values) { (get(Values), ...); }
  /// Whether all the bytes were consumed, and none was missing.
  bool isDone() const { return IsValid && Rest.empty(); }

private:
  uint64_t getNumber() {
    uint64_t Number = 0;
    for (unsigned Shift = 0; Shift < 64 && !Rest.empty(); Shift += 7) {
      uint8_t Byte = Rest.front();
      Rest = Rest.drop_front();
      Number |= static_cast<uint64_t>(Byte & 0x7f) << Shift;
      if (Byte < 0x80)
        return Number;
    }
    IsValid = false;
    return 0;
  }

  /// Each item takes at least a byte, so a damaged count cannot ask for much memory.
  size_t getCount() {
    uint64_t Count = getNumber();
    IsValid &= Count <= Rest.size();
    return IsValid ? Count : 0;
  }

  void get(std::string &Text) {
    size_t Size = getCount();
    Text.assign(Rest.data(), Size);
    Rest = Rest.drop_front(Size);
  }

  template <typename T> void get(std::optional<T> &Value) {
    if (getNumber())
      get(Value.emplace());
  }

  template <typename T> void get(std::vector<T> &Values) {
    Values.resize(getCount());
    for (T &Value : Values)
      get(Value);
  }

  template <typename T> void get(T &Value) {
    if constexpr (std::is_same_v<T, double>)
      Value = std::bit_cast<double>(getNumber());
    else if constexpr (std::is_scalar_v<T>)
      Value = static_cast<T>(getNumber());
    else
      fields(*this, Value);
  }

  llvm::StringRef Rest;
  bool IsValid = true;
};

std::string pack(const auto &...Values) {
  Packer Out;
  Out(Values...);
  return std::move(Out.Bytes);
}

template <typename T> std::optional<T> unpack(llvm::StringRef Bytes) {
  T Value{};
  Unpacker In(Bytes);
  In(Value);
  return In.isDone() ? std::optional<T>(std::move(Value)) : std::nullopt;
}

/// A 128-bit hash, in hexadecimal.
using Digest = std::string;
inline constexpr size_t DigestSize = 32;

inline Digest digest(llvm::StringRef Bytes) {
  llvm::XXH128_hash_t Hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return llvm::toHex(std::bit_cast<std::array<uint8_t, DigestSize / 2>>(Hash), /*LowerCase=*/true);
}

Digest digestOf(const auto &...Values) { return digest(pack(Values...)); }

} // namespace cudalint
