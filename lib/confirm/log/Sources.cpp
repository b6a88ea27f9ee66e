// Matches the paths in debug information to files, and reads the statements there.

#include "confirm/log/Sources.h"

#include "confirm/inspect/Python.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace cudalint::confirm {
namespace {

/// The number of trailing components that two paths share.
size_t commonSuffixLength(StringRef Left, StringRef Right) {
  size_t Count = 0;
  for (auto L = path::rbegin(Left), R = path::rbegin(Right);
       L != path::rend(Left) && R != path::rend(Right) && *L == *R; ++L, ++R)
    ++Count;
  return Count;
}

} // namespace

Sources::Sources(const report::Report &LintReport) {
  for (const report::FileReport &File : LintReport.Files)
    Files.insert(File.File);
  for (const report::Finding &Finding : LintReport.Findings) {
    Files.insert(Finding.Where.File);
    if (Finding.Call)
      Files.insert(Finding.Call->File);
    for (const report::Span &Span : Finding.WrapperChain)
      Files.insert(Span.File);
  }
}

StringRef Sources::resolve(StringRef Path) const {
  if (SmallString<256> Real; !sys::fs::real_path(Path, Real)) {
    auto It = Files.find(Real);
    return It == Files.end() ? StringRef() : It->first();
  }
  StringRef Best;
  size_t BestCount = 0;
  for (StringRef File : Files.keys()) {
    size_t Count = commonSuffixLength(File, Path);
    if (Count >= BestCount)
      Best = Count > BestCount ? File : StringRef();
    BestCount = std::max(BestCount, Count);
  }
  return Best;
}

StringRef Sources::fileOf(const Frame &Where) {
  auto [It, IsNew] = Resolved.try_emplace(Where.File);
  if (IsNew)
    It->second = resolve(Where.File);
  return It->second;
}

bool Sources::passesThrough(const Stack &Frames, const Site &Lines) {
  return any_of(Frames, [&](const Frame &Where) {
    return Where.Line >= Lines.FirstLine && Where.Line <= Lines.LastLine &&
           fileOf(Where) == Lines.File;
  });
}

bool Sources::passesThroughAll(const Stack &Frames, ArrayRef<Site> Route) {
  return all_of(Route, [&](const Site &Lines) { return passesThrough(Frames, Lines); });
}

bool Sources::hasSource(const Stack &Frames) {
  return any_of(Frames, [&](const Frame &Where) { return !textOf(Where).empty(); });
}

std::string Sources::place(const Stack &Frames) {
  for (const Frame &Where : Frames)
    if (!fileOf(Where).empty())
      return (" at " + path::filename(Where.File) + ":" + Twine(Where.Line)).str();
  return {};
}

StringRef Sources::textOf(const Frame &Where) {
  StringRef File = fileOf(Where).empty() ? StringRef(Where.File) : fileOf(Where);
  auto [It, IsNew] = Texts.try_emplace(File);
  if (IsNew && sys::fs::is_regular_file(File))
    if (auto Buffer = MemoryBuffer::getFile(File))
      It->second = (*Buffer)->getBuffer();
  return It->second;
}

StringRef Sources::statementAt(const Frame &Where) {
  StringRef Text = textOf(Where), Rest = Text;
  for (uint32_t Line = 1; Line < Where.Line && !Rest.empty(); ++Line)
    Rest = Rest.split('\n').second;
  if (Rest.empty())
    return {};
  // A compiler may give a call any line of its statement.
  size_t Start = Text.size() - Rest.size();
  return Text.slice(Text.take_front(Start).find_last_of(";{}") + 1,
                    std::max(Text.find_first_of(";{}", Start), Text.find('\n', Start)));
}

bool Sources::showsCall(const Stack &Frames, StringRef Api) {
  return any_of(Frames, [&](const Frame &Where) {
    if (isRuntimeWrapper(Where))
      return false;
    if (isPython(Where.File))
      return true;
    StringRef Statement = statementAt(Where);
    return Statement.contains(Api) || (Api == "cudaLaunchKernel" && Statement.contains("<<<"));
  });
}

bool Sources::showsCallers(const Stack &Frames, const Site &Lines) {
  auto Callee = find_if(Frames, [&](const Frame &Where) { return passesThrough({Where}, Lines); });
  if (Frames.end() - Callee < 2)
    return false;
  for (auto Caller = Callee + 1; Caller != Frames.end() && !fileOf(*Caller).empty();
       Callee = Caller++) {
    StringRef Name = Callee->Function, Statement = statementAt(*Caller);
    bool IsCalledByName = !Name.starts_with("~") && !Name.starts_with("operator");
    if (IsCalledByName && !Statement.empty() && !Statement.contains(Name))
      return false;
  }
  return true;
}

Site Sources::statementAround(const report::Span &Where) {
  SmallVector<StringRef> Lines;
  textOf({Where.File}).split(Lines, '\n');
  auto CodeOf = [&](uint32_t Line) {
    StringRef Text = Line - 1 < Lines.size() ? Lines[Line - 1] : "";
    return Text.split(isPython(Where.File) ? "#" : "//").first.split("/*").first.trim();
  };
  auto ContinuesOnNextLine = [&](uint32_t Line) {
    StringRef Code = CodeOf(Line), NextCode = CodeOf(Line + 1);
    return (!Code.empty() && StringRef("([,=+-*&|?<\\").contains(Code.back())) ||
           (!NextCode.empty() && StringRef(")],.?|").contains(NextCode.front()));
  };
  Site Statement = Site::of(Where);
  while (Statement.FirstLine > 1 && ContinuesOnNextLine(Statement.FirstLine - 1))
    --Statement.FirstLine;
  while (ContinuesOnNextLine(Statement.LastLine))
    ++Statement.LastLine;
  return Statement;
}

std::vector<Site> Sources::routeOf(const report::Finding &Finding) {
  if (Finding.WrapperChain.empty())
    return {Site::ofCall(Finding)};
  std::vector<Site> Route{Finding.Call ? Site::ofCall(Finding)
                                       : Site::of(Finding.WrapperChain.front())};
  for (const report::Span &Call : drop_begin(Finding.WrapperChain))
    Route.push_back(statementAround(Call));
  Route.push_back(statementAround(Finding.Where));
  return Route;
}

bool isRuntimeWrapper(const Frame &Where) {
  return is_contained({"cuda_runtime.h", "device_functions.h"}, path::filename(Where.File));
}

} // namespace cudalint::confirm
