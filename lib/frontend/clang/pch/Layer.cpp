#include "frontend/clang/pch/Layer.h"

#include "frontend/clang/parse/FileLog.h"
#include "frontend/clang/parse/MemoryFile.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BinaryStreamReader.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// Clang reads numbers in place from the precompiled part.
constexpr Align PrecompiledAlign = Align::Constant<8>();

/// Reads the fields of a stored layer. After a failure, every read returns an empty value.
class ByteReader {
public:
  explicit ByteReader(StringRef Bytes) : Input(Bytes, endianness::little) {}

  template <typename Number> Number number() {
    Number Value = 0;
    HasFailed = HasFailed || errorToBool(Input.readInteger(Value));
    return Value;
  }
  StringRef string() {
    StringRef Text;
    HasFailed = HasFailed || errorToBool(Input.readCString(Text));
    return Text;
  }
  StringRef bytes() {
    StringRef Bytes;
    auto Size = number<uint32_t>();
    HasFailed = HasFailed || errorToBool(Input.readFixedString(Bytes, Size));
    return Bytes;
  }
  ArrayRef<support::ulittle32_t> numbers() {
    ArrayRef<support::ulittle32_t> Values;
    auto Count = number<uint32_t>();
    HasFailed = HasFailed || errorToBool(Input.readArray(Values, Count));
    return Values;
  }
  uint64_t offset() const { return Input.getOffset(); }

  bool HasFailed = false;

private:
  BinaryStreamReader Input;
};

/// LLVM's `InMemoryFileSystem` would hash all of each layer again, for every file that is parsed.
class LayerFiles final : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    auto It = Precompiled.find(Path.str());
    if (It == Precompiled.end())
      return ProxyFileSystem::status(Path);
    return MemoryFile::virtualStatus(It->first(), It->second.size());
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
    auto It = Precompiled.find(Path.str());
    if (It == Precompiled.end())
      return ProxyFileSystem::openFileForRead(Path);
    return std::make_unique<MemoryFile>(*status(Path), It->second);
  }

  bool exists(const Twine &Path) override { return static_cast<bool>(status(Path)); }

  StringMap<StringRef> Precompiled;
};

} // namespace

uint32_t hashWord(StringRef Identifier, bool IsCalled) {
  return static_cast<uint32_t>(xxh3_64bits(Identifier)) + IsCalled;
}

std::string LayerContents::store() const {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  support::endian::Writer Numbers(Out, endianness::little);
  // Room for the checksum.
  Numbers.write<uint64_t>(0);
  Numbers.write<uint32_t>(Log.size());
  Out << Log;
  Numbers.write<uint32_t>(Headers.size());
  for (const Header &File : Headers) {
    Out << File.Path << '\0';
    for (ArrayRef<uint32_t> List : {ArrayRef(File.Includes), ArrayRef(File.Words)}) {
      Numbers.write<uint32_t>(List.size());
      Numbers.write(List);
    }
  }
  Numbers.write<uint32_t>(Searched.size());
  for (const std::string &Name : Searched)
    Out << Name << '\0';
  Out.write_zeros(offsetToAlignment(Bytes.size(), PrecompiledAlign)) << Precompiled;
  support::endian::write64le(Bytes.data(), xxh3_64bits(StringRef(Bytes).substr(sizeof(uint64_t))));
  return Bytes;
}

std::optional<Layer> Layer::read(std::unique_ptr<MemoryBuffer> Bytes) {
  StringRef Buffer = Bytes->getBuffer();
  ByteReader Input(Buffer);
  Layer Result{std::move(Bytes), Input.number<uint64_t>()};
  if (Input.HasFailed || Result.Checksum != xxh3_64bits(Buffer.substr(Input.offset())))
    return std::nullopt;
  Result.Log = Input.bytes();
  FileLog CurrentFiles;
  if (!CurrentFiles.holds(Result.Log))
    return std::nullopt;
  for (auto Count = Input.number<uint32_t>(); Count && !Input.HasFailed; --Count) {
    StringRef Path = Input.string();
    Result.Headers.push_back(
        {Path, CurrentFiles.identityOf(Path), Input.numbers(), Input.numbers()});
  }
  for (auto Count = Input.number<uint32_t>(); Count && !Input.HasFailed; --Count)
    Result.Searched.push_back(Input.string());
  Result.Precompiled = Buffer.substr(alignTo(Input.offset(), PrecompiledAlign));
  if (Input.HasFailed)
    return std::nullopt;
  return Result;
}

void startFromLayers(clang::CompilerInstance &Compiler, ArrayRef<Layer> Layers,
                     IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  clang::PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  auto Overlay = makeIntrusiveRefCnt<LayerFiles>(std::move(Files));
  for (const Layer &Entry : Layers) {
    // The path is virtual, but its folder must exist on disk.
    Options.ImplicitPCHInclude = "/cuda-lint-layer-" + utohexstr(Entry.Checksum);
    Overlay->Precompiled[Options.ImplicitPCHInclude] = Entry.Precompiled;
  }
  // A layer's key and `Layer::read` have checked more than Clang would.
  Options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;

  Compiler.setVirtualFileSystem(std::move(Overlay));
}

} // namespace cudalint::frontend
