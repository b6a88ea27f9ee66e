// A record is words between spaces, and a word is fields between commas.

#include "confirm/log/Log.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::confirm {
namespace {

constexpr StringLiteral SpaceNames[] = {"unmapped", "pageable", "pinned", "device", "managed"};
constexpr StringLiteral ExitNames[] = {"returned", "signalled", "timed-out"};

StringRef take(StringRef &Text, char Separator) {
  auto [First, Rest] = Text.split(Separator);
  Text = Rest;
  return First;
}

} // namespace

/// Remembers a malformed field, so that a record is checked once, at its end.
class LogReader::Words {
public:
  explicit Words(StringRef Record) : Rest(Record) {}

  /// Moves to the next word, if there is one.
  bool next() {
    Word = take(Rest, ' ');
    return !Word.empty();
  }
  StringRef rest() const { return Rest; }
  bool isMalformed() const { return IsMalformed; }
  void reject() { IsMalformed = true; }

  /// Takes the `key=` that begins the word. An argument has none.
  StringRef key() { return Word.contains('=') ? take(Word, '=') : StringRef(); }
  bool hasField() const { return !Word.empty(); }
  bool consume(StringRef Prefix) { return Word.consume_front(Prefix); }
  StringRef field() { return take(Word, ','); }
  std::string text() { return unescape(field()); }

  uint64_t number() {
    bool IsNegative = consume("-");
    uint64_t Value = 0;
    IsMalformed |= field().getAsInteger(0, Value);
    return IsNegative ? -Value : Value;
  }

  uint64_t nextNumber() {
    next();
    return number();
  }

  std::string bytes() {
    std::string Bytes;
    IsMalformed |= !tryGetFromHex(field(), Bytes);
    return Bytes;
  }

  size_t choice(ArrayRef<StringLiteral> Names) {
    const auto *Found = find(Names, field());
    IsMalformed |= Found == Names.end();
    return Found == Names.end() ? 0 : Found - Names.begin();
  }

  /// Reads the rest of a call's record. What a newer probe may add is passed over.
  void readFacts(Call &Into, std::vector<Peek> &Peeks) {
    while (next()) {
      StringRef Key = key();
      if (Key.empty())
        Into.Arguments.push_back(argument());
      else if (Key == "mem")
        Into.Pointers.push_back(memory());
      else if (Key == "peek")
        Peeks.push_back({number(), bytes()});
      else if (Key == "kernel")
        Into.Kernels.push_back(text());
      else if (Key == "kernels")
        Into.HasAllKernels = number() == Rest.count("kernel=");
      else if (Key == "param")
        Into.Parameters.push_back(parameter());
      else if (Key == "params")
        Into.HasAllParameters = number() == Into.Parameters.size();
      else if (Key == "packed")
        Into.PackedBytes = number();
      else if (Key == "status" || Key == "inner")
        (Key == "status" ? Into.Result : Into.Inner) = {static_cast<int64_t>(number()), text()};
      else if (Key == "context")
        Into.Context = text();
    }
  }

private:
  Call::Argument argument() {
    if (consume("?"))
      return {};
    return {static_cast<int64_t>(number()), hasField() ? number() : 0};
  }

  Memory memory() {
    Memory Read{number(), static_cast<Memory::Spaces>(choice(SpaceNames))};
    if (Read.isFromCuda()) {
      Read.Base = number();
      Read.Size = number();
    }
    return Read;
  }

  KernelParameter parameter() {
    KernelParameter Read{number(), number()};
    if (consume("unreadable,"))
      Read.BadAddress = number();
    else
      Read.Bytes = bytes();
    return Read;
  }

  StringRef Word, Rest;
  bool IsMalformed = false;
};

Error LogReader::read(StringRef Record) {
  ++RecordCount;
  Words In(Record);
  readRecord(In);
  if (In.isMalformed())
    return createStringError("record " + Twine(RecordCount) +
                             " of the probe's log is malformed: " + Record.take_front(80));
  return Error::success();
}

void LogReader::readRecord(Words &In) {
  In.next();
  StringRef Tag = In.field();
  uint32_t Id = In.nextNumber(), Thread = In.nextNumber();
  if (In.isMalformed())
    return;
  Process &Writer = Processes[Id];
  auto Open = Writer.Open.find(Thread);
  Call *Current = Open == Writer.Open.end() ? nullptr : &Open->second;

  if (Tag == "call") {
    // A call that was left by an exception or a jump has no end in the log.
    close(Writer, Thread);
    Call &Made = Writer.Open[Thread];
    Made = {.Process = Id, .StackNumber = In.nextNumber(), .Began = RecordCount};
    Made.Frames = stackOf(Writer, Made.StackNumber);
    In.next();
    Made.Name = In.text();
    In.readFacts(Made, Made.Inputs);
  } else if (Tag == "more" || Tag == "done") {
    if (!Current)
      return;
    In.readFacts(*Current, Current->Outputs);
    Current->HasReturned = Tag == "done";
    if (Current->HasReturned)
      close(Writer, Thread);
  } else if (Tag == "place") {
    readPlace(In, Writer);
  } else if (Tag == "crash") {
    Crash Crashed{Id, stackOf(Writer, In.nextNumber()), static_cast<int>(In.nextNumber()),
                  In.nextNumber()};
    if (Current)
      Current->Crashed = Crashed;
    else
      Listener.onCrash(Crashed);
    close(Writer, Thread);
  } else if (Tag == "mark") {
    Listener.onMark(*stackOf(Writer, In.nextNumber()));
  } else if (Tag == "start") {
    // After an exec the number is another program's.
    closeAll(Writer);
    Writer.Stacks.clear();
    Listener.onStart(Id, In.nextNumber());
  } else if (Tag == "cupti") {
    if (In.next())
      Listener.onRuntimeHidden(In.text());
  } else if (Tag == "end") {
    Listener.onEnd(Id);
  } else if (Tag == "cut") {
    Listener.onCut();
  } else if (Tag == "exit") {
    for (Process &Left : make_second_range(Processes))
      closeAll(Left);
    In.next();
    Listener.onExit(
        {static_cast<Exit::Kinds>(In.choice(ExitNames)), static_cast<int>(In.number())});
  } else {
    In.reject();
  }
}

void LogReader::readPlace(Words &In, Process &Writer) {
  uint64_t Number = In.nextNumber();
  auto [Known, IsNew] = Stacks.try_emplace(In.rest());
  while (IsNew && In.next())
    Known->second.push_back({In.text(), static_cast<uint32_t>(In.number()), In.text()});
  Writer.Stacks[Number] = &Known->second;
}

const Stack *LogReader::stackOf(const Process &Writer, uint64_t Number) const {
  auto Found = Writer.Stacks.find(Number);
  return Found == Writer.Stacks.end() ? &NoFrames : Found->second;
}

void LogReader::close(Process &Writer, uint32_t Thread) {
  if (auto Ended = Writer.Open.extract(Thread)) {
    Ended.mapped().Ended = RecordCount;
    Listener.onCall(Ended.mapped());
  }
}

void LogReader::closeAll(Process &Writer) {
  while (!Writer.Open.empty())
    close(Writer, Writer.Open.begin()->first);
}

std::string escape(StringRef Text) {
  std::string Field;
  for (char Character : Text)
    if (isPrint(Character) && !StringRef(" ,%").contains(Character))
      Field += Character;
    else
      Field += "%" + toHex(StringRef(&Character, 1), /*LowerCase=*/true);
  return Field;
}

std::string unescape(StringRef Field) {
  std::string Text;
  for (size_t At = 0; At < Field.size(); ++At) {
    uint8_t Byte = Field[At];
    if (Byte == '%' && At + 2 < Field.size() &&
        tryGetHexFromNibbles(Field[At + 1], Field[At + 2], Byte))
      At += 2;
    Text += static_cast<char>(Byte);
  }
  return Text;
}

std::string exitRecord(Exit Ending) {
  return ("exit 0 0 " + ExitNames[Ending.Kind] + "," + Twine(Ending.Number)).str();
}

} // namespace cudalint::confirm
