// Reads a launch's arguments back from memory, and compares them with the kernel's parameters.
#include "analysis/exec/Launches.h"
#include "analysis/program/Layout.h"
#include "analysis/state/Collected.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// The keys of the driver's `extra` list.
enum ExtraKey : uint8_t { ExtraEnd, ExtraBufferPointer, ExtraBufferSize };

static const ir::Type &addressType() {
  static const ir::Type Address{.Kind = ir::Type::Pointer, .Size = sizeof(void *)};
  return Address;
}

/// Whether a kernel that reads a `Wanted` gets anything but what was given.
static bool differ(const ir::Type &Given, const ir::Type &Wanted) {
  return Given.Size != Wanted.Size ||
         (Given.Kind == ir::Type::Float) != (Wanted.Kind == ir::Type::Float);
}

namespace {

class ArgumentReader {
public:
  ArgumentReader(Memory &Mem, State &In, const Routine &Kernel,
                 SmallVectorImpl<Disagreement> &Found)
      : Mem(Mem), In(In), Params(Kernel.Code.Params), Found(Found), Values(Params.size()) {}

  void readAddresses(Pointer List) {
    if (List.Offset.is(0) && !List.Target && !Params.empty())
      Found.push_back({.Kind = Disagreement::Count, .Got = 0, .Wanted = Int(Params.size())});
    if (!List.Target || !List.Offset.constant())
      return;
    std::optional<Int> Bytes =
        List.Target->Bytes.Number ? List.Target->Bytes.Number.constant() : std::nullopt;
    size_t Count = 0;
    for (; Count < Params.size(); ++Count) {
      Pointer Slot = List + Int(Count) * 8;
      const Cell *Held = cellAt(Slot);
      bool IsOutside = Bytes && Slot.Offset->Constant >= *Bytes;
      if (IsOutside || (Held && (Held->Kind == Cell::Uninitialized || Held->Kind == Cell::Zero)))
        return Found.push_back(
            {.Kind = Disagreement::Count, .Got = Int(Count), .Wanted = Int(Params.size())});
      Site Placed = Held ? Held->Written : Site();
      readSlot(Count, Mem.load(In, Slot, addressType()).Number, Placed);
    }
    for (const Cell *Held; (Held = cellAt(List + Int(Count) * 8)) && Held->Kind == Cell::Scalar &&
                           Held->Held.Number->HasAddress;)
      ++Count;
    if (Count > Params.size() &&
        (isCollected(*List.Target) ||
         (List.Target->Kind == Object::Local && List.Target->Ty->Kind == ir::Type::Array)))
      Found.push_back(
          {.Kind = Disagreement::Count, .Got = Int(Count), .Wanted = Int(Params.size())});
  }

  void readExtra(Pointer List) {
    static const ir::Type Size{.Kind = ir::Type::Integer, .Size = sizeof(size_t)};
    Pointer Buffer;
    Term Bytes;
    for (int Pair = 0; Pair < 2 && List.Target; ++Pair) {
      Term Key = Mem.load(In, List + 16 * Pair, addressType()).Number;
      Pointer Given = Mem.locate(In, Mem.load(In, List + (16 * Pair + 8), addressType()).Number);
      if (Key.is(ExtraBufferPointer))
        Buffer = Given;
      else if (Key.is(ExtraBufferSize) && Given.Target)
        Bytes = In.On.resolve(Mem.load(In, Given, Size).Number);
    }
    if (Buffer.Target && Buffer.Offset.constant() && Bytes && Bytes.constant())
      readPacked(Buffer, Bytes.constant());
  }

  /// With no size, each piece was put there by a call of its own.
  void readPacked(Pointer Buffer, std::optional<Int> Bytes) {
    auto Begin = static_cast<int64_t>(Buffer.Offset->Constant);
    SmallVector<Cell> Pieces;
    for (const Cell &Each :
         Mem.facts(In, *Buffer.Target)
             .Holds.overlapping(Begin, Bytes ? Begin + static_cast<int64_t>(*Bytes) : FarOffset)) {
      if (Each.Kind == Cell::Scalar || (Each.Kind == Cell::Unknown && Each.Written))
        Pieces.push_back(Each.movedBy(-Begin));
      else if (Each.Kind == Cell::Unknown && Bytes)
        return;
    }

    SmallVector<Slot> Program, Scalars;
    uint64_t End = 0;
    for (auto [Index, Param] : enumerate(Params)) {
      if (!Param.Ty->Size || !Param.Ty->Align)
        return;
      End = alignTo(End, Param.Ty->Align);
      auto Position = static_cast<unsigned>(Index);
      Program.push_back({End, Param.Ty, Position});
      forEachScalar(
          *Param.Ty,
          [&](uint64_t Offset, const ir::Type &Ty) { Scalars.push_back({Offset, &Ty, Position}); },
          End);
      End += Param.Ty->Size;
    }
    if (!compare(Pieces, Scalars, !Bytes) && !compare(Pieces, Program, !Bytes) && !Bytes &&
        Pieces.size() < Params.size() && Scalars.size() == Params.size() && !Pieces.empty() &&
        Pieces.back().End < static_cast<int64_t>(End))
      Found.push_back(
          {.Kind = Disagreement::Count, .Got = Int(Pieces.size()), .Wanted = Int(Params.size())});
    if (Found.empty() && Bytes && *Bytes != End)
      Found.push_back({.Kind = Disagreement::BufferSize, .Got = *Bytes, .Wanted = End});
    if (Found.empty())
      for (const Slot &Each : Program)
        readValue(Each.Parameter, Buffer + Each.Offset);
  }

  SmallVector<Value> take() { return std::move(Values); }

private:
  struct Slot {
    uint64_t Offset;
    const ir::Type *Ty;
    unsigned Parameter;
  };

  const Cell *cellAt(Pointer At) {
    auto Begin = static_cast<int64_t>(At.Offset->Constant);
    const Contents &Holds = Mem.facts(In, *At.Target).Holds;
    return Holds.Indexed.empty() && !Holds.overlapping(Begin, Begin + 1).empty()
               ? Holds.overlapping(Begin, Begin + 1).data()
               : nullptr;
  }

  void readValue(size_t Index, Pointer From) {
    const ir::Type &Ty = *Params[Index].Ty;
    Values[Index] = Ty.isScalar() ? Mem.load(In, From, Ty) : Value{From.Target->Base + From.Offset};
  }

  void readSlot(size_t Index, Term Address, Site Placed) {
    auto Position = static_cast<unsigned>(Index);
    const ir::Type &Wanted = *Params[Index].Ty;
    Pointer At = Mem.locate(In, Address);
    if (At.Target ? At.Target->Where == api::Space::Device : At.Offset.constant().has_value())
      return Found.push_back(
          {.Kind = Disagreement::ValueForAddress, .Parameter = Position, .Placed = Placed});
    if (!At.Target || !At.Offset.constant() || At.Offset->Constant < 0)
      return;
    auto Offset = static_cast<uint64_t>(At.Offset->Constant);
    const ir::Type *Given = scalarAt(At.Target->Ty, Offset);
    // A byte buffer may hold anything, so there only what was stored counts.
    if (!Given || (Given->Size == 1 && !At.Target->Ty->isScalar())) {
      const Cell *Held = cellAt(At);
      Given = Held && Held->Kind == Cell::Scalar && Held->Begin == At.Offset->Constant ? Held->Ty
                                                                                       : nullptr;
    }
    if (Wanted.isAggregate())
      Given = At.Target->Kind == Object::Local && At.Target->Ty->Size - Offset < Wanted.Size
                  ? At.Target->Ty
                  : nullptr;
    if (!Given || !Wanted.Size || !differ(*Given, Wanted))
      return readValue(Index, At);
    // Python's integers have no size of their own, and a kernel reads their low bytes.
    if (Given->Name == "Python int" && Wanted.Kind != ir::Type::Float && Wanted.isScalar()) {
      Values[Index] = Mem.unknown(&Wanted, Certainty::Forgotten);
      return;
    }
    bool IsArray = Wanted.Kind == ir::Type::Pointer && At.Target->Kind == Object::Resource &&
                   At.Target->Where != api::Space::Host;
    Found.push_back({.Kind = IsArray ? Disagreement::ValueForAddress : Disagreement::Type,
                     .Parameter = Position,
                     .Given = Given,
                     .Expected = &Wanted,
                     .Placed = Placed});
  }

  /// Returns whether there is a piece for each slot.
  bool compare(ArrayRef<Cell> Pieces, ArrayRef<Slot> Slots, bool AreCalls) {
    if (Pieces.size() != Slots.size())
      return false;
    for (auto [Piece, Wanted] : zip(Pieces, Slots)) {
      Disagreement Made{.Kind = Disagreement::Offset,
                        .Parameter = Wanted.Parameter,
                        .Got = Piece.Begin,
                        .Wanted = Wanted.Offset,
                        .Given = Piece.Ty,
                        .Expected = Wanted.Ty,
                        .Placed = Piece.Written,
                        .IsOwnCall = AreCalls};
      bool IsSameSize = Piece.End - Piece.Begin == static_cast<int64_t>(Wanted.Ty->Size);
      if (Piece.Kind == Cell::Scalar && Wanted.Ty->isScalar() && differ(*Piece.Ty, *Wanted.Ty))
        Made.Kind = Disagreement::Type;
      else if (!IsSameSize)
        return false;
      else if (Made.Got == Made.Wanted)
        continue;
      Found.push_back(Made);
      break;
    }
    return true;
  }

  Memory &Mem;
  State &In;
  ArrayRef<ir::Parameter> Params;
  SmallVectorImpl<Disagreement> &Found;
  SmallVector<Value> Values;
};

} // namespace

SmallVector<Value> gatherArguments(Memory &Mem, State &In, const LaunchRequest &Request,
                                   const Routine &Kernel, SmallVectorImpl<Disagreement> &Found) {
  if (Request.Form == LaunchRequest::Written) {
    SmallVector<Value> Values(Request.Direct);
    Values.resize(Kernel.Code.Params.size());
    return Values;
  }
  ArgumentReader Reader(Mem, In, Kernel, Found);
  if (Request.Form == LaunchRequest::PackedInHandle)
    Reader.readPacked(Mem.locate(In, Request.Kernel), std::nullopt);
  else if (Request.List && Request.Form == LaunchRequest::Addresses)
    Reader.readAddresses(Mem.locate(In, Request.List));
  else if (Request.List)
    Reader.readExtra(Mem.locate(In, Request.List));
  if (Kernel.Code.HasErrors)
    Found.clear();
  return Reader.take();
}

void setParameter(Memory &Mem, State &In, const Object *Handle, Term Offset, Term From, Term Bytes,
                  Site Where) {
  Pointer Source = From ? Mem.locate(In, From) : Pointer();
  if (!Handle || !Offset || !Bytes || !Offset.constant() || !Bytes.constant()) {
    Mem.lend(In, From, Receiver::Harmless);
    // Nothing can be said of the other pieces either.
    if (Handle)
      Mem.edit(In, *Handle).Image = {};
  } else if (Source.Target) {
    Mem.copy(In, {Handle, Offset}, Source, Bytes, Where);
  } else {
    Mem.fill(In, {Handle, Offset}, Bytes, Mem.unknownBytes(Certainty::Unseen, Where));
  }
}

} // namespace cudalint::analysis
