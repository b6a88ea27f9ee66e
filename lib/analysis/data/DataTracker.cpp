// The data in the device's buffers.
#include "analysis/data/DataTracker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace cudalint::analysis {

void DataTracker::start(const Object &Fresh) {
  if (!Fresh.Family->IsUninitialized || isOnHost(Fresh))
    return;
  Mem.edit(Current, Fresh).startTracking(Mem.terms());
  Log.Buffers.push_back(&Fresh);
}

const Written *DataTracker::tracked(const Object &Buffer) const {
  const Facts *Known = Buffer.Kind == Object::Resource ? Current.Objects.find(Buffer.Id) : nullptr;
  return Known && Known->isTracked() && !Known->HasEscaped ? Known : nullptr;
}

void DataTracker::giveUp(const Object &Buffer) {
  if (!tracked(Buffer))
    return;
  Log.markUsed(Buffer);
  Log.noteOutput(Buffer);
  Mem.edit(Current, Buffer).Written::forget();
}

void DataTracker::giveUp(ArrayRef<const Object *> Buffers) {
  for (const Object *Buffer : Buffers)
    giveUp(*Buffer);
}

SmallVector<const Object *> DataTracker::reachableFrom(Term Address) const {
  SmallSetVector<const Object *, 8> Reached;
  auto Add = [&](Term Held) {
    forEachTarget(Held, [&](const Object &Target) { Reached.insert(&Target); });
  };
  if (!Log.Buffers.empty())
    Add(Address);
  SmallVector<const Object *> Buffers;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    if (tracked(*Reached[Next]))
      Buffers.push_back(Reached[Next]);
    if (const Facts *Known = Current.Objects.find(Reached[Next]->Id))
      Known->Content.forEachHeld(Add);
  }
  return Buffers;
}

SmallVector<const Object *> DataTracker::heldIn(Pointer Start, Term Bytes) const {
  const Facts *Known = Start.Target ? Current.Objects.find(Start.Target->Id) : nullptr;
  if (!Known)
    return {};
  Int Begin = Start.Offset.constant().value_or(-FarOffset);
  bool IsExact = Start.Offset.constant() && Bytes && Bytes.constant();
  Int End = IsExact ? std::min<Int>(Begin + Bytes->Constant, FarOffset) : FarOffset;
  SmallVector<const Object *> Buffers;
  for (const Cell &Part : Known->Content.cells())
    if (Part.Kind == Cell::Scalar && Part.Begin < End && Begin < Part.End)
      append_range(Buffers, reachableFrom(Part.Stored.Number));
  for (const IndexedCell &Part : Known->Content.Indexed)
    append_range(Buffers, reachableFrom(Part.Stored.Number));
  return Buffers;
}

void DataTracker::drop(const Object &Buffer) {
  if (tracked(Buffer) && !Current.hasFailed())
    Log.markDropped(Buffer);
}

void DataTracker::endProgram() {
  for (const Object *Buffer : Log.Buffers) {
    if (Mem.facts(Current, *Buffer).HasEscaped)
      Log.noteOutput(*Buffer);
    drop(*Buffer);
  }
}

const DataAccess *DataTracker::Effect::copySource() const {
  const auto *Source = std::ranges::find(Accesses, DataAccess::Moves, &DataAccess::Reading);
  bool IsCopy = Accesses.size() == 2 && any_of(Accesses, [](const DataAccess &End) {
                  return End.Writing == DataAccess::Copies;
                });
  return IsCopy && Source != Accesses.end() ? Source : nullptr;
}

void DataTracker::apply(Site Where, ArrayRef<DataAccess> Accesses, bool HasOtherOutput) {
  Effect Call{Where, Accesses, HasOtherOutput, Log.takeAwaited(Where)};
  for (const DataAccess &Access : Accesses) {
    bool IsOnDevice = tracked(Access.target()) && Access.target().MemorySpace == api::Space::Device;
    Call.HasUntrackedOutput |= Access.Writing && !IsOnDevice;
  }
  noteFlows(Call);
  if (isRecording()) {
    for (const DataAccess &Access : Accesses)
      record(Call, Access);
    return;
  }
  for (const DataAccess &Access : Accesses)
    if (Access.Reading)
      read(Call, Access);
  // An input is destroyed first, as it may be the output too.
  for (bool IsDestroyed : {true, false})
    for (const DataAccess &Access : Accesses)
      if (Access.Writing && (Access.Writing == DataAccess::Destroys) == IsDestroyed)
        isOnHost(Access.target()) ? writeOnHost(Call, Access) : write(Call, Access);
}

void DataTracker::noteFlows(const Effect &Call) {
  for (const DataAccess &In : Call.Accesses) {
    if (!In.Reading || !tracked(In.target()))
      continue;
    if (Call.HasUntrackedOutput)
      Log.noteOutput(In.target());
    for (const DataAccess &Out : Call.Accesses)
      if (Out.Writing)
        Log.noteFlow(In.target(), Out.target());
  }
}

bool DataTracker::isRecording() const { return Current.isCapturing(); }

/// Recorded work runs later, and any number of times. So its writes count from now on, and its
/// reads are judged at each launch.
void DataTracker::record(const Effect &Call, const DataAccess &Access) {
  const Object &Buffer = Access.target();
  if (isOnHost(Buffer) && Access.Writing)
    hostWrites(Buffer);
  if (!tracked(Buffer))
    return;
  Log.markUsed(Buffer);
  Written &Data = Mem.edit(Current, Buffer);
  bool IsFresh = Current.Constraints.resolve(Data.WrittenEnd).is(0);
  AwaitedUse *Earlier = Access.Writing ? nullptr : Data.ReadInGraph;
  Data = {.WrittenBegin = Data.WrittenBegin,
          .WrittenEnd = Data.WrittenEnd,
          .IsInGraph = true,
          .ReadInGraph =
              IsFresh && Call.Carried && Call.Carried->Buffer == &Buffer ? Call.Carried : Earlier};
  if (Access.Writing)
    Data.addWritten({}, {}, Current.Constraints);
}

void DataTracker::launchGraph(Site Where, const Object &Buffer) {
  const Written *Data = tracked(Buffer);
  if (Data && Data->ReadInGraph && !Data->ReadInGraph->Where)
    Data->ReadInGraph->Where = Where;
}

void DataTracker::read(Effect &Call, const DataAccess &Read) {
  const Object &Buffer = Read.target();
  if (isOnHost(Buffer) && Read.Reading == DataAccess::Uses)
    return hostReads(Call.Where, Buffer);
  if (AwaitedUse *Awaited = Mem.facts(Current, Buffer).Awaited) {
    if (Read.Reading == DataAccess::Moves)
      Call.Carried = Call.Carried ? Call.Carried : Awaited;
    else if (!Awaited->Where)
      Awaited->Where = Call.Where;
  }
  const Written *Data = tracked(Buffer);
  if (!Data)
    return;
  // A result that is only worked on in place has yet to be fetched. So has one that was replaced.
  auto Outputs = make_filter_range(Call.Accesses, std::mem_fn(&DataAccess::Writing));
  bool IsWorkedOn =
      !Call.HasUntrackedOutput && !Outputs.empty() &&
      all_of(Outputs, [&](const DataAccess &Out) { return &Out.target() == &Buffer; });
  bool IsReplaced = Read.Reading == DataAccess::Moves && Data->Holds != Written::Mixed;
  bool FetchesResult = !IsWorkedOn && !IsReplaced;
  if (FetchesResult)
    Log.markUsed(Buffer);
  if (!Data->IsUnread && !Data->Unfetched)
    return;
  Written &Changed = Mem.edit(Current, Buffer);
  Changed.IsUnread = false;
  Changed.Unfetched = FetchesResult ? nullptr : Changed.Unfetched;
}

bool DataTracker::replacesAll(const DataAccess &Write) const {
  const Written &Data = *tracked(Write.target());
  auto IsAtMost = [&](Term Left, Term Right) {
    return Right && Left && Current.Constraints.range(Right - Left).Low >= 0;
  };
  if (Current.Constraints.resolve(Data.WrittenEnd).is(0))
    return true;
  Term End = Write.Bytes && Write.IsDense ? Write.Location.Offset + Write.Bytes : Term();
  return IsAtMost(Write.Location.Offset, Data.WrittenBegin) &&
         (IsAtMost(Data.WrittenEnd, End) || IsAtMost(Write.target().Bytes.Number, End));
}

bool DataTracker::holdsUnread(const Object &Buffer, Written::Kinds Kind) const {
  const Written *Data = tracked(Buffer);
  return Data && Data->Holds == Kind && Data->IsUnread;
}

Written::Kinds DataTracker::kindAfter(const Effect &Call, const DataAccess &Write) const {
  if (tracked(Write.target())->IsInGraph)
    return Written::Mixed;
  if (Write.Writing == DataAccess::Destroys)
    return Write.Location.Offset.is(0) ? Written::Destroyed : Written::Mixed;
  const DataAccess *Source = Call.copySource();
  bool IsUpload = Source && isOnHost(Source->target());
  if (Write.Writing != DataAccess::Fills && !IsUpload)
    return Written::Mixed;
  bool Fills = !IsUpload || isBlank(Call.Where, Source->target(), /*MayBeUniform=*/false);
  Written::Kinds Kind = Fills ? Written::Filled : Written::FromHost;
  bool KeepsKind = tracked(Write.target())->Holds == Kind;
  return KeepsKind || replacesAll(Write) ? Kind : Written::Mixed;
}

void DataTracker::write(const Effect &Call, const DataAccess &Write) {
  const Object &Buffer = Write.target();
  bool Computes = Write.Writing == DataAccess::Computes;
  Log.HasComputed |= Computes;
  if (!tracked(Buffer))
    return;
  Written::Kinds Kind = kindAfter(Call, Write);
  bool IsAllNew = replacesAll(Write);
  Written &Data = Mem.edit(Current, Buffer);
  Data.IsUnread = Kind != Written::Mixed && (IsAllNew || Data.IsUnread);
  Data.Holds = Kind;
  Data.WrittenAt = Call.Where;
  Data.Awaited = Call.Carried;
  Data.ReadInGraph = nullptr;
  // The table gives the least that a library writes, but only a copy or a fill writes no more.
  bool IsExact = Write.Bytes && !Computes && Write.Writing != DataAccess::Destroys;
  Term End = IsExact ? Write.Location.Offset + Write.Bytes : Term();
  bool IsWhole = Write.Location.Offset.is(0) && End == Buffer.Bytes.Number;
  Data.addWritten(Write.Location.Offset, IsWhole ? Term() : End, Current.Constraints);

  if (Computes && Buffer.MemorySpace == api::Space::Device && !Data.IsInGraph) {
    Data.Unfetched = &Log.resultOf(Call.Where, Buffer);
    Data.Unfetched->HasUntrackedSibling |= Call.HasUntrackedOutput;
  } else if (!Computes) {
    Data.HostCopy = {};
  }
  if (const DataAccess *Source = Call.copySource(); Source && isOnHost(Source->target())) {
    Log.noteUpload(Buffer);
    linkCopies(*Source, Write);
  }
}

/// For a buffer that one branch alone has written, the condition under which it is fresh. That must
/// be up to the program's input, and not be a test of the buffer's size, as `if (n > 0)` is.
static Term findSkippedWrite(Term End, const Object &Buffer, Path Constraints,
                             const CaseSplitter &Splitter) {
  const Atom *Choice = End.atom();
  if (!Choice || Choice->Kind != Atom::Choice || Choice->Args[1].is(0) == Choice->Args[2].is(0))
    return {};
  Term Guard = Choice->Args[0];
  bool TestsSize = !Buffer.Bytes.Number || Guard.findAtom([&](const Atom &Tested) {
    return Buffer.Bytes.Number.findAtom([&](const Atom &Part) { return &Part == &Tested; });
  });
  bool IsOneBranch =
      !Guard->HasChoice && !Choice->Args[1]->HasChoice && !Choice->Args[2]->HasChoice;
  if (TestsSize || !IsOneBranch || Guard->Confidence != Certainty::Free)
    return {};
  Term IsFresh = Choice->Args[1].is(0) ? Guard : negation(Guard);
  return Splitter.canHappen(Constraints, isZero(End)) ? IsFresh : Term();
}

std::optional<DataFault> DataTracker::findGap(Pointer Read, const CaseSplitter &Splitter) const {
  const Written *Data = Read.Target ? tracked(*Read.Target) : nullptr;
  if (!Data || Mem.facts(Current, *Read.Target).Released)
    return std::nullopt;
  Path Constraints = Current.Constraints;
  // Nothing promises that managed memory starts as zeros, but it has so far on every GPU.
  DataFault Gap{.Buffer = Read.Target,
                .Earlier = Data->WrittenAt,
                .WrittenBegin = Constraints.resolve(Data->WrittenBegin),
                .WrittenEnd = Constraints.resolve(Data->WrittenEnd),
                .IsCertain = Read.Target->MemorySpace == api::Space::Device};
  if (Data->Holds == Written::Destroyed && Read.Offset.is(0)) {
    Gap.Kind = DataFault::Destroyed;
    Gap.IsCertain = false;
    return Gap;
  }
  if (Gap.WrittenEnd.is(0))
    return Gap;
  if (Gap.WrittenEnd->HasChoice || Gap.WrittenBegin->HasChoice) {
    Gap.When = findSkippedWrite(Gap.WrittenEnd, *Read.Target, Constraints, Splitter);
    Gap.IsCertain = false;
    std::optional<Path> Skipped = Gap.When ? Constraints.assuming(Gap.When) : std::nullopt;
    bool Exists = Skipped && Skipped->range(Mem.facts(Current, *Read.Target).Live).Low > 0;
    return Exists ? std::optional(Gap) : std::nullopt;
  }
  Gap.Kind = DataFault::PartlyWritten;
  return Gap.WrittenEnd.is(FarOffset) ? std::nullopt : std::optional(Gap);
}

} // namespace cudalint::analysis
