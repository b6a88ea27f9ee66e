// The one serialiser: for the IR, the cache, precompiled layers and the results of workers.
// To make a struct serialisable, list its members in a function `fields`:
//   void fields(auto &Visit, Point &P) { Visit(P.X, P.Y); }
// The bytes are only ever read by the build that wrote them.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cudalint {

template <typename T>
concept ResizableList = requires(T Items) { Items.resize(0); };

/// `Derived` may overload `put` for types that need more than a list of fields, such as pointers.
template <typename Derived> class PackerBase {
public:
  void operator()(const auto &...Values) { (derived().put(Values), ...); }

  void putNumber(uint64_t Number) {
    std::array<uint8_t, 10> Encoded;
    if (Number < 0x80)
      Bytes += static_cast<char>(Number);
    else
      Bytes += llvm::toStringRef({Encoded.data(), llvm::encodeULEB128(Number, Encoded.data())});
  }

  template <typename T> void put(const std::optional<T> &Value) {
    putNumber(Value.has_value());
    if (Value)
      derived().put(*Value);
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
    } else if constexpr (ResizableList<T>) {
      putNumber(Value.size());
      for (const auto &Item : Value)
        derived().put(Item);
    } else {
      // One list of fields serves both directions, and this one only reads them.
      fields(derived(), const_cast<T &>(Value));
    }
  }

  std::string Bytes;

private:
  friend Derived;
  PackerBase() = default;
  Derived &derived() { return static_cast<Derived &>(*this); }
};

/// After a failure it reads only zeros, so that it ends soon.
template <typename Derived> class UnpackerBase {
public:
  void operator()(auto &...Values) { (derived().get(Values), ...); }
  /// Whether all the bytes were consumed, and none was missing.
  bool isDone() const { return IsValid && Rest.empty(); }

  uint64_t getNumber() {
    if (!Rest.empty() && *Rest.bytes_begin() < 0x80)
      return *std::exchange(Rest, Rest.drop_front()).bytes_begin();
    unsigned Length = 0;
    const char *Problem = nullptr;
    uint64_t Number = llvm::decodeULEB128(Rest.bytes_begin(), &Length, Rest.bytes_end(), &Problem);
    if (Problem)
      return fail();
    Rest = Rest.drop_front(Length);
    return Number;
  }

  uint64_t getAtMost(uint64_t Limit) {
    uint64_t Number = getNumber();
    return Number <= Limit ? Number : fail();
  }

  /// A view into the bytes that are being read.
  void get(llvm::StringRef &Text) {
    size_t Size = getCount();
    Text = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
  }

  void get(std::string &Text) {
    llvm::StringRef View;
    get(View);
    Text = View;
  }

  template <typename T> void get(std::optional<T> &Value) {
    if (getNumber())
      derived().get(Value.emplace());
  }

  template <typename T> void get(T &Value) {
    if constexpr (std::is_same_v<T, double>) {
      Value = std::bit_cast<double>(getNumber());
    } else if constexpr (std::is_scalar_v<T>) {
      Value = static_cast<T>(getNumber());
    } else if constexpr (ResizableList<T>) {
      Value.resize(getCount());
      for (auto &Item : Value)
        derived().get(Item);
    } else {
      fields(derived(), Value);
    }
  }

private:
  friend Derived;
  explicit UnpackerBase(llvm::StringRef Bytes) : Rest(Bytes) {}
  Derived &derived() { return static_cast<Derived &>(*this); }

  uint64_t fail() {
    IsValid = false;
    Rest = {};
    return 0;
  }

  /// Each item takes at least a byte, so a damaged count cannot ask for much memory.
  size_t getCount() {
    uint64_t Count = getNumber();
    return Count <= Rest.size() ? Count : fail();
  }

  llvm::StringRef Rest;
  bool IsValid = true;
};

class Packer : public PackerBase<Packer> {};

class Unpacker : public UnpackerBase<Unpacker> {
public:
  explicit Unpacker(llvm::StringRef Bytes) : UnpackerBase(Bytes) {}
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
