// Reads DWARF in this process, so that the GPU's machine needs no tools for it.

#include "confirm/log/DebugInfo.h"

#include "confirm/log/Log.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace cudalint::confirm {
namespace {

constexpr auto AbsolutePaths = DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;

/// NVIDIA's libraries have no line tables, and their symbols are slow to load.
bool isNvidiaLibrary(StringRef Module) {
  return any_of(
      ArrayRef<StringLiteral>{"libcuda.", "libcudart.", "libcupti.", "libcublas", "libcusolver",
                              "libcusparse", "libcufft", "libcurand", "libcudnn",
                              "libcuda-lint-probe."},
      [Name = sys::path::filename(Module)](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// Null for a script, and for what cannot be read.
object::OwningBinary<object::ObjectFile> open(StringRef Path) {
  auto Object = object::ObjectFile::createObjectFile(Path);
  if (Object)
    return std::move(*Object);
  consumeError(Object.takeError());
  return {};
}

StringRef nameOf(const auto &Item) { return expectedToOptional(Item.getName()).value_or(""); }

} // namespace

StackSymbolizer::StackSymbolizer() {
  symbolize::LLVMSymbolizer::Options Options;
  Options.PrintFunctions = DINameKind::ShortName;
  Options.PathStyle = AbsolutePaths;
  Options.UseSymbolTable = false;
  Options.Demangle = false;
  Symbolizer = std::make_unique<symbolize::LLVMSymbolizer>(Options);
}

StackSymbolizer::~StackSymbolizer() = default;

std::string StackSymbolizer::symbolizeRecord(StringRef Record) {
  // The tag is followed by the process, the thread and the stack's number.
  constexpr size_t HeadingWords = 4;
  SmallVector<StringRef, 64> Words;
  Record.split(Words, ' ');
  std::string Result = "place";
  // Python's frames come with their lines.
  for (auto [Index, Word] : drop_begin(enumerate(Words)))
    Result += Index < HeadingWords || Word.ends_with(",") ? " " + Word.str() : framesAt(Word);
  return Result;
}

const std::string &StackSymbolizer::framesAt(StringRef Word) {
  auto [Entry, IsNew] = FrameCache.try_emplace(Word);
  std::string &Text = Entry->second;
  auto [Module, Offset] = Word.split(',');
  uint64_t Address = 0;
  if (!IsNew || Offset.getAsInteger(0, Address) || isNvidiaLibrary(Module))
    return Text;
  DIInliningInfo Inlined =
      expectedToOptional(Symbolizer->symbolizeInlinedCode(unescape(Module), {Address}))
          .value_or(DIInliningInfo());
  for (uint32_t Index = 0; Index < Inlined.getNumberOfFrames(); ++Index)
    if (const DILineInfo &Line = Inlined.getFrame(Index); Line.Line)
      Text += " " + escape(Line.FileName) + "," + std::to_string(Line.Line) + "," +
              escape(StringRef(Line.FunctionName).split('<').first);
  return Text;
}

bool callsCudaWithoutDebugInfo(StringRef Program, function_ref<bool(StringRef)> IsCudaName) {
  auto Object = open(Program);
  auto *Elf = dyn_cast_or_null<object::ELFObjectFileBase>(Object.getBinary());
  if (!Elf || any_of(Elf->sections(), [](const object::SectionRef &Section) {
        return is_contained({".debug_line", ".zdebug_line", ".gnu_debuglink"}, nameOf(Section));
      }))
    return false;
  auto IsCuda = [&](const object::SymbolRef &Symbol) { return IsCudaName(nameOf(Symbol)); };
  return any_of(Elf->getDynamicSymbolIterators(), IsCuda) || any_of(Elf->symbols(), IsCuda);
}

std::vector<uint64_t> addressesOfLines(StringRef Program, StringRef File, uint32_t FirstLine,
                                       uint32_t LastLine) {
  auto Object = open(Program);
  if (!Object.getBinary())
    return {};
  std::set<uint64_t> Addresses;
  std::unique_ptr<DWARFContext> Dwarf = DWARFContext::create(*Object.getBinary());
  for (const auto &Unit : Dwarf->compile_units()) {
    const DWARFDebugLine::LineTable *Table = Dwarf->getLineTableForUnit(Unit.get());
    if (!Table)
      continue;
    // The linker leaves the copies of inline functions that it drops at address 0.
    for (const DWARFDebugLine::Sequence &Sequence : Table->Sequences)
      for (unsigned Index = Sequence.FirstRowIndex;
           Sequence.LowPC && Index + 1 < Sequence.LastRowIndex; ++Index) {
        const DWARFDebugLine::Row &Row = Table->Rows[Index];
        std::string Path;
        if (Row.Line >= FirstLine && Row.Line <= LastLine &&
            Table->getFileNameByIndex(Row.File, Unit->getCompilationDir(), AbsolutePaths, Path) &&
            sys::fs::equivalent(Path, File))
          Addresses.insert(Row.Address.Address);
      }
  }
  return {Addresses.begin(), Addresses.end()};
}

} // namespace cudalint::confirm
