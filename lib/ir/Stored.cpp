#include "ir/Stored.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

#include <type_traits>

using namespace llvm;

namespace cudalint::ir {
namespace {

/// The last character is the format version. Increase it when a list of fields below changes.
constexpr StringLiteral Magic = "cuda-lint IR 2";
constexpr size_t ChecksumSize = sizeof(uint64_t);

template <class T, class Base>
concept Is = std::is_same_v<std::remove_const_t<T>, Base>;
template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept List = requires(T Items) { Items.resize(0); };

// Each list of fields serves both directions: `Visit` is a Writer or a Reader.

void fields(auto &Visit, Is<SourceFile> auto &X) { Visit(X.Path); }
void fields(auto &Visit, Is<Location> auto &X) { Visit(X.File, X.Line, X.Column); }
void fields(auto &Visit, Is<Range> auto &X) { Visit(X.Begin, X.EndLine, X.EndColumn); }
void fields(auto &Visit, Is<MacroUse> auto &X) {
  Visit(X.Name, X.Where, X.Definition, X.Argument, X.IsAssert, X.IsSoleArgument);
}
void fields(auto &Visit, Is<DiscardedCall> auto &X) { Visit(X.Callee, X.Where, X.Macro); }
void fields(auto &Visit, Is<FileCoverage> auto &X) {
  Visit(X.File, X.Written, X.Inactive, X.Seen, X.Problem, X.InactiveReason);
}
void fields(auto &Visit, Is<Field> auto &X) { Visit(X.Name, X.Offset, X.Ty); }
void fields(auto &Visit, Is<Type> auto &X) {
  Visit(X.Kind, X.IsSigned, X.IsEnum, X.IsReference, X.IsIntegerAddress, X.IsConst, X.Size, X.Align,
        X.Name, X.Canonical, X.Element, X.Fields);
}
void fields(auto &Visit, Is<Operand> auto &X) { Visit(X.Kind, X.Index, X.Value, X.Ty, X.SizeOf); }
void fields(auto &Visit, Is<Argument> auto &X) {
  Visit(X.Where, X.Text, X.Written, X.UncastType, X.IsEditable);
}
void fields(auto &Visit, Is<CallSite> auto &X) {
  Visit(X.Where, X.Callee, X.Arguments, X.Macros, X.ResultCastType, X.IsCastToVoid, X.IsEditable);
}
void fields(auto &Visit, Is<Instruction> auto &X) {
  Visit(X.Code, X.Op, X.Result, X.Ty, X.Operands, X.Targets[0], X.Targets[1], X.Unwind, X.Where,
        X.Text, X.Site, X.IsVolatile);
}
void fields(auto &Visit, Is<Block> auto &X) { Visit(X.Instructions); }
void fields(auto &Visit, Is<Local> auto &X) { Visit(X.Name, X.Ty, X.Where); }
void fields(auto &Visit, Is<Parameter> auto &X) { Visit(X.Name, X.Ty, X.Role); }
void fields(auto &Visit, Is<Function> auto &X) {
  Visit(X.Symbol, X.Name, X.Origin, X.Target, X.Linkage, X.HasCLinkage, X.IsTemplate, X.IsVariadic,
        X.IsConstructor, X.IsDestructor, X.IsNoexcept, X.HasErrors, X.IsRemoved, X.Where, X.Begin,
        X.Params, X.Returns, X.FormatParam, X.MaxThreads, X.Locals, X.Blocks, X.RegisterCount);
}
void fields(auto &Visit, Is<Global::Datum> auto &X) { Visit(X.Offset, X.Value); }
void fields(auto &Visit, Is<Global> auto &X) {
  Visit(X.Symbol, X.Name, X.Ty, X.Where, X.Space, X.Linkage, X.IsDefined, X.IsConstant,
        X.IsThreadLocal, X.HasData, X.Data, X.Constructor, X.Destructor);
}
void fields(auto &Visit, Is<Conversion> auto &X) {
  Visit(X.Kind, X.Size, X.IsStarWidth, X.IsStarPrecision, X.Position, X.Offset, X.Length,
        X.Modifier, X.Letter);
}
void fields(auto &Visit, Is<String> auto &X) { Visit(X.Text, X.Where, X.Conversions); }
void fields(auto &Visit, Is<Module> auto &X) {
  // A list's length precedes its items, so these may point into themselves and earlier lists.
  Visit(X.Files, X.Types, X.Sites);
  Visit(X.Main, X.Functions, X.Globals, X.Strings, X.DiscardedCalls, X.Coverage, X.Architecture,
        X.HasPerThreadStream, X.IsCuda, X.InactiveKernels);
}

class Writer {
public:
  Writer(const Module &M, SmallVectorImpl<char> &Bytes) : Bytes(Bytes) {
    assignIds(M.Files);
    assignIds(M.Types);
    assignIds(M.Sites);
  }

  void operator()(const auto &...Values) { (write(Values), ...); }

private:
  void assignIds(const auto &Items) {
    uint64_t Count = 0;
    for (const auto &Item : Items)
      Ids[&Item] = ++Count;
  }

  void writeUnsigned(uint64_t Value) {
    constexpr size_t MaxEncodedSize = 10;
    size_t Size = Bytes.size();
    Bytes.resize_for_overwrite(Size + MaxEncodedSize);
    Bytes.truncate(Size + encodeULEB128(Value, reinterpret_cast<uint8_t *>(&Bytes[Size])));
  }

  /// A string is written in full once, after a 0. Later occurrences are written as its number.
  void write(StringRef Text) {
    auto [It, IsNew] = Texts.try_emplace(Text, Texts.size() + 1);
    writeUnsigned(IsNew ? 0 : It->second);
    if (!IsNew)
      return;
    writeUnsigned(Text.size());
    Bytes.append(Text.begin(), Text.end());
  }

  void write(ShortText Text) { write(*Text); }

  template <class T> void write(const T &Value) {
    if constexpr (std::is_same_v<T, uint32_t>) {
      writeUnsigned(static_cast<uint32_t>(Value + 1)); // None takes one byte.
    } else if constexpr (Number<T>) {
      writeUnsigned(static_cast<uint64_t>(Value));
    } else if constexpr (std::is_pointer_v<T>) {
      writeUnsigned(Value ? Ids.lookup(Value) : 0);
    } else if constexpr (List<T>) {
      writeUnsigned(Value.size());
      for (const auto &Item : Value)
        write(Item);
    } else {
      fields(*this, Value);
    }
  }

  SmallVectorImpl<char> &Bytes;
  DenseMap<const void *, uint64_t> Ids;
  DenseMap<StringRef, uint64_t> Texts;
};

/// After a failure it reads only zeros, so that it ends soon.
class Reader {
public:
  Reader(StringRef Bytes, Module &Loaded) : Rest(Bytes), Loaded(Loaded) {}

  void operator()(auto &...Values) { (read(Values), ...); }
  bool hasReadAll() const { return !HasFailed && Rest.empty(); }

private:
  uint64_t fail() {
    HasFailed = true;
    Rest = {};
    return 0;
  }

  uint64_t readUnsigned() {
    if (Rest.empty() || *Rest.bytes_begin() >= 0x80)
      return readLongUnsigned();
    return *std::exchange(Rest, Rest.drop_front()).bytes_begin();
  }

  uint64_t readLongUnsigned() {
    unsigned Length = 0;
    const char *Problem = nullptr;
    uint64_t Value = decodeULEB128(Rest.bytes_begin(), &Length, Rest.bytes_end(), &Problem);
    if (Problem)
      return fail();
    Rest = Rest.drop_front(Length);
    return Value;
  }

  uint64_t readAtMost(uint64_t Limit) {
    uint64_t Value = readUnsigned();
    return Value <= Limit ? Value : fail();
  }

  /// Every item takes at least a byte.
  uint64_t readLength() {
    uint64_t Length = readUnsigned();
    return Length <= Rest.size() ? Length : fail();
  }

  template <class T> const T *readPointer(const std::deque<T> &Items) {
    uint64_t Number = readAtMost(Items.size());
    return Number ? &Items[Number - 1] : nullptr;
  }

  void read(const SourceFile *&File) { File = readPointer(Loaded.Files); }
  void read(const Type *&Ty) { Ty = readPointer(Loaded.Types); }
  void read(const CallSite *&Site) { Site = readPointer(Loaded.Sites); }

  void read(StringRef &Text) {
    if (uint64_t Number = readAtMost(Texts.size())) {
      Text = Texts[Number - 1];
      return;
    }
    uint64_t Length = readLength();
    Text = Texts.emplace_back(Loaded.saveNew(Rest.take_front(Length)));
    Rest = Rest.drop_front(Length);
  }

  void read(ShortText &Text) {
    StringRef Value;
    read(Value);
    Text = Value;
  }

  template <class T> void read(T &Value) {
    if constexpr (std::is_same_v<T, uint32_t>) {
      Value = static_cast<uint32_t>(readUnsigned()) - 1;
    } else if constexpr (Number<T>) {
      Value = static_cast<T>(readUnsigned());
    } else if constexpr (List<T>) {
      Value.resize(readLength());
      for (auto &Item : Value)
        read(Item);
    } else {
      fields(*this, Value);
    }
  }

  StringRef Rest;
  Module &Loaded;
  std::vector<StringRef> Texts;
  bool HasFailed = false;
};

} // namespace

std::string store(const Module &M) {
  SmallString<0> Bytes(Magic);
  Writer Write(M, Bytes);
  fields(Write, M);
  char Checksum[ChecksumSize];
  support::endian::write64le(Checksum, xxh3_64bits(Bytes.str()));
  Bytes += StringRef(Checksum, ChecksumSize);
  return std::string(Bytes);
}

Expected<std::unique_ptr<Module>> load(StringRef Bytes) {
  if (!Bytes.starts_with(Magic) || Bytes.size() < Magic.size() + ChecksumSize)
    return createStringError("not a stored module of this version");
  StringRef Payload = Bytes.drop_back(ChecksumSize);
  if (support::endian::read64le(Payload.end()) != xxh3_64bits(Payload))
    return createStringError("the stored module is damaged");
  auto Loaded = std::make_unique<Module>();
  Reader Read(Payload.drop_front(Magic.size()), *Loaded);
  fields(Read, *Loaded);
  if (!Read.hasReadAll())
    return createStringError("the stored module is malformed");
  return Loaded;
}

} // namespace cudalint::ir
