// What is known of a PyTorch tensor. It is the same on every path: the tests that a program makes
// of a tensor are conditions on the symbols here.
#pragma once

#include "analysis/state/Object.h"

#include <map>

namespace cudalint::analysis {

// These numbers are those of lib/api/tables/torch.api and of the declarations that it describes.

enum class TensorProperty : uint8_t {
  Rank,
  Size,
  Stride,
  Count,
  Type,
  ElementBytes,
  DeviceType,
  Device,
  IsContiguous,
  Sizes,
  Strides,
};
enum class ViewKind : uint8_t { Reshape, Permute, Transpose, Narrow, Select, Regroup, Alias };
enum class TensorChange : uint8_t { Retain, Release, Use, Resize };

/// For a type, a kind of device or a number of sizes: it is that of another tensor, or the default.
inline constexpr Int UnsetOption = -1;
inline constexpr Int CpuDevice = 0, CudaDevice = 1;

enum TensorFlags : uint8_t {
  /// A factory fills its result; a conversion makes a copy even if nothing changes.
  WritesResult = 1,
  PinsResult = 2,
  /// The order of the result's elements in memory is not known.
  HasOtherOrder = 4,
  MakesContiguous = 8,
};

struct TensorShape {
  Term Rank;
  /// Of the symbols that are made for it, and the name that they begin with.
  Certainty Level = Certainty::Unseen;
  llvm::StringRef Name;
  /// The shape that it was derived from in a way that we do not follow, or else itself.
  const TensorShape *Family = this;
  /// Made when they are first asked for. A negative axis counts from the end of an unknown rank.
  std::map<Int, Term> Sizes;
  /// The number of elements while the rank is not known.
  Term Count;
  /// The program gave its sizes, or has asked for its number of elements.
  bool IsCounted = false;
};

/// The subject of a symbol that measures a shape.
struct Measure {
  enum Kinds : uint8_t { Count, SizeFromFront, SizeFromEnd, Stride };

  const TensorShape *Shape;
  Kinds Kind;
};

struct Tensor {
  /// What a `Tensor` of the program's points to. A new tensor's holds its count of references.
  const Object *Handle = nullptr;
  llvm::StringRef Name;
  Site Origin;
  TensorShape *Shape = nullptr;
  Term Type, DeviceType, Device, IsContiguous;
  std::map<Int, Term> Strides;

  /// The tensor that it is a view of, or else itself; and where it begins there, in elements.
  Tensor *Base = this;
  Term Offset;
  /// Of a base that this run made. Any other has one for each thing that a path has known of it.
  const Object *Storage = nullptr;
  std::map<std::tuple<const api::Resource *, uint32_t, uint32_t>, const Object *> SeenStorage;
  /// No tensor that we do not know of shares the storage.
  bool OwnsStorage = false;

  /// How a view surely differs from a contiguous tensor.
  enum Layouts : uint8_t { Plain, Transposed, Gapped } Layout = Plain;
  /// For a view, what it was taken of; and if it has gaps, the size that was cut down.
  const Tensor *Source = nullptr;
  Term Pitch;
  /// An entry point was given it.
  bool IsArgument = false;
  /// It comes from `contiguous`.
  bool IsMadeContiguous = false;
  /// The program has asked whether it is contiguous; or for its strides, or for a tensor with them.
  bool IsContiguityAsked = false, AreStridesAsked = false;
  /// It stands in for this tensor once unknown code may have resized that.
  Tensor *Resized = nullptr;
  bool IsResized = false;
};

/// `data_ptr<T>` of a tensor that holds another type, which throws.
struct TensorTypeClash {
  const Tensor *Subject;
  /// Empty if all that is known is that it is not the type asked for.
  llvm::StringRef Held;
  llvm::StringRef Asked;
  /// It does not depend on the caller's tensors.
  bool IsCertain;
};

/// Whether two of the symbols are bound to one another in a way that no path shows, as the number
/// of elements is to the sizes of a tensor whose rank is not known.
bool haveHiddenRelation(llvm::ArrayRef<const Atom *> Symbols);

} // namespace cudalint::analysis
