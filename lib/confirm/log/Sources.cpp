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

size_t sharedEnding(StringRef Left, StringRef Right) {
  size_t Count = 0;
  for (auto L = path::rbegin(Left), R = path::rbegin(Right);
       L != path::rend(Left) && R != path::rend(Right) && *L == *R; ++L, ++R)
    ++Count;
  return Count;
}

} // namespace

Sources::Sources(const report::Report &Linted) {
  for (const report::FileReport &File : Linted.Files)
    Files.insert(File.File);
  for (const report::Finding &Found : Linted.Findings) {
    Files.insert(Found.Where.File);
    if (Found.Call)
      Files.insert(Found.Call->File);
    for (const report::Span &Passed : Found.Through)
      Files.insert(Passed.File);
  }
}

StringRef Sources::resolve(StringRef Path) const {
  if (SmallString<256> Real; !sys::fs::real_path(Path, Real)) {
    auto Found = Files.find(Real);
    return Found == Files.end() ? StringRef() : Found->first();
  }
  StringRef Best;
  size_t BestCount = 0;
  for (StringRef File : Files.keys()) {
    size_t Count = sharedEnding(File, Path);
    if (Count >= BestCount)
      Best = Count > BestCount ? File : StringRef();
    BestCount = std::max(BestCount, Count);
  }
  return Best;
}

StringRef Sources::fileOf(const Frame &Where) {
  auto [Known, IsNew] = Resolved.try_emplace(Where.File);
  if (IsNew)
    Known->second = resolve(Where.File);
  return Known->second;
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
  auto [Known, IsNew] = Texts.try_emplace(File);
  if (IsNew && sys::fs::is_regular_file(File))
    if (auto Buffer = MemoryBuffer::getFile(File))
      Known->second = (*Buffer)->getBuffer();
  return Known->second;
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
  auto RunsOn = [&](uint32_t Line) {
    StringRef Code = CodeOf(Line), Next = CodeOf(Line + 1);
    return (!Code.empty() && StringRef("([,=+-*&|?<\\").contains(Code.back())) ||
           (!Next.empty() && StringRef(")],.?|").contains(Next.front()));
  };
  Site Statement = Site::of(Where);
  while (Statement.FirstLine > 1 && RunsOn(Statement.FirstLine - 1))
    --Statement.FirstLine;
  while (RunsOn(Statement.LastLine))
    ++Statement.LastLine;
  return Statement;
}

std::vector<Site> Sources::routeOf(const report::Finding &Found) {
  if (Found.Through.empty())
    return {Site::ofCall(Found)};
  std::vector<Site> Route{Found.Call ? Site::ofCall(Found) : Site::of(Found.Through.front())};
  for (const report::Span &Call : drop_begin(Found.Through))
    Route.push_back(statementAround(Call));
  Route.push_back(statementAround(Found.Where));
  return Route;
}

bool isRuntimeWrapper(const Frame &Where) {
  return is_contained({"cuda_runtime.h", "device_functions.h"}, path::filename(Where.File));
}

} // namespace cudalint::confirm
