// What the table's statements on tensors do to one state.
#pragma once

#include "analysis/tensors/Shapes.h"

namespace cudalint::analysis {

/// The dtype and device that a new tensor is asked to have. Each may be `UnsetOption`.
struct TensorOptions {
  Term Type, DeviceType, Device;
  /// `TensorFlags`.
  Term Flags;
};

/// A `Holder` below is the address of a `Tensor` of the program's. No term may be null, unless that
/// is said.
class Tensors {
public:
  Tensors(TensorStore &Store, Memory &Mem, const api::Table &Api, State &Current, Site Where)
      : Store(Store), Mem(Mem), Api(Api), Current(Current), Where(Where) {}

  // Tensors.cpp

  /// `Axis` is a memory format for `IsContiguous`, and with no holder a type for `ElementBytes`.
  Value ask(Term Holder, TensorProperty Property, Term Axis);
  /// `Type` is null for the untyped `data_ptr`.
  Value data(Term Holder, Term Type);
  std::optional<TensorTypeClash> findTypeClash(Term Holder, Term Type);
  void change(Term Holder, TensorChange How);
  Shapes shapes() { return {Store, Mem, Current}; }

  // NewTensors.cpp

  /// `Like` gives what is unset, unless it is 0. Returns its memory.
  const Object &create(Term Holder, Term Sizes, Term Length, const TensorOptions &Options,
                       Term Like);
  /// Returns whether it may be a copy between the host and the device.
  bool convert(Term Holder, Term Source, const TensorOptions &Options);

  // Views.cpp

  /// The arguments that a kind needs may be null, if they are not known.
  void view(Term Holder, Term Source, ViewKind Kind, Term A, Term B, Term C);

private:
  // Tensors.cpp
  Term handleIn(Term Holder);
  Tensor &find(Term Holder);
  Tensor &findHandle(Term Handle, Pointer Holder);
  Tensor &addUnknown(Certainty Level, llvm::StringRef Name = {});
  Tensor &resized(Tensor &Original);
  bool holds(Term Condition) const { return Current.Constraints.range(Condition).Low >= 1; }
  void assume(Term Condition);
  std::optional<Int> known(const Tensor &Subject, Term Tensor::*Property) const;
  Term elementBytes(Term Type);
  Term list(Tensor &Subject, TensorProperty Property);
  const api::Resource &memoryKind(const Tensor &Subject, Term IsPinned = {}) const;
  Object describeStorage(Tensor &Base, const api::Resource &Kind, bool HasSize);
  const Object &storageOf(Tensor &Base);
  void use(Tensor &Subject);
  void addReference(Tensor &Subject, Int Step);

  // NewTensors.cpp
  Tensor &addWithOptions(const TensorOptions &Options, const Tensor *Like);
  Term flag(const TensorOptions &Options, TensorFlags Flag) const;
  void allocate(Tensor &Made, Term IsPinned);
  void deliver(Term Holder, Tensor &Made);

  // Views.cpp
  void reshape(Tensor &View, Tensor &Source, Term Sizes, Term Length);
  void permute(Tensor &View, Tensor &Source, Term Axes, Term Length);
  void transpose(Tensor &View, Tensor &Source, Term First, Term Second);
  void cut(Tensor &View, Tensor &Source, Term Axis, Term Start, Term Length, bool DropsAxis);

  TensorStore &Store;
  Memory &Mem;
  const api::Table &Api;
  State &Current;
  Site Where;
};

/// The type of what a `Tensor` of the program's holds.
const ir::Type &tensorHandleType();

} // namespace cudalint::analysis
