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

/// After its first failure it reads nothing more.
class Reader {
public:
  explicit Reader(StringRef Bytes) : In(Bytes, endianness::little) {}

  template <typename Number> Number number() {
    Number Value = 0;
    HasFailed = HasFailed || errorToBool(In.readInteger(Value));
    return Value;
  }
  StringRef string() {
    StringRef Text;
    HasFailed = HasFailed || errorToBool(In.readCString(Text));
    return Text;
  }
  StringRef bytes() {
    StringRef Bytes;
    auto Size = number<uint32_t>();
    HasFailed = HasFailed || errorToBool(In.readFixedString(Bytes, Size));
    return Bytes;
  }
  ArrayRef<support::ulittle32_t> numbers() {
    ArrayRef<support::ulittle32_t> Values;
    auto Count = number<uint32_t>();
    HasFailed = HasFailed || errorToBool(In.readArray(Values, Count));
    return Values;
  }
  uint64_t offset() const { return In.getOffset(); }

  bool HasFailed = false;

private:
  BinaryStreamReader In;
};

/// LLVM's `InMemoryFileSystem` would hash all of each layer again, for every file that is parsed.
class LayerFiles final : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    auto Found = Precompiled.find(Path.str());
    if (Found == Precompiled.end())
      return ProxyFileSystem::status(Path);
    return MemoryFile::madeUpStatus(Found->first(), Found->second.size());
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
    auto Found = Precompiled.find(Path.str());
    if (Found == Precompiled.end())
      return ProxyFileSystem::openFileForRead(Path);
    return std::make_unique<MemoryFile>(*status(Path), Found->second);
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
  for (const Header &Read : Headers) {
    Out << Read.Path << '\0';
    for (ArrayRef<uint32_t> List : {ArrayRef(Read.Includes), ArrayRef(Read.Words)}) {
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
  StringRef All = Bytes->getBuffer();
  Reader In(All);
  Layer Read{std::move(Bytes), In.number<uint64_t>()};
  if (In.HasFailed || Read.Checksum != xxh3_64bits(All.substr(In.offset())))
    return std::nullopt;
  Read.Log = In.bytes();
  FileLog Now;
  if (!Now.holds(Read.Log))
    return std::nullopt;
  for (auto Count = In.number<uint32_t>(); Count && !In.HasFailed; --Count) {
    StringRef Path = In.string();
    Read.Headers.push_back({Path, Now.identityOf(Path), In.numbers(), In.numbers()});
  }
  for (auto Count = In.number<uint32_t>(); Count && !In.HasFailed; --Count)
    Read.Searched.push_back(In.string());
  Read.Precompiled = All.substr(alignTo(In.offset(), PrecompiledAlign));
  if (In.HasFailed)
    return std::nullopt;
  return Read;
}

void startFromLayers(clang::CompilerInstance &Compiler, ArrayRef<Layer> Layers,
                     IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  clang::PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  auto Both = makeIntrusiveRefCnt<LayerFiles>(std::move(Files));
  for (const Layer &Next : Layers) {
    // Its folder must exist.
    Options.ImplicitPCHInclude = "/cuda-lint-layer-" + utohexstr(Next.Checksum);
    Both->Precompiled[Options.ImplicitPCHInclude] = Next.Precompiled;
  }
  // A layer's key and `Layer::read` have checked more than Clang would.
  Options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;

  Compiler.setVirtualFileSystem(std::move(Both));
}

} // namespace cudalint::frontend
