#include "workspace/Bindings.h"

#include "frontend/java/Java.h"
#include "frontend/python/Python.h"
#include "workspace/UnreadCuda.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace cudalint::workspace {

TextFacts scanBinding(FileKind Kind, StringRef Text) {
  frontend::HostScan Found =
      Kind == FileKind::Java ? frontend::scanJava(Text) : frontend::scanPython(Text);
  return {.Scan = {.Macros = std::move(Found.ThrowingClasses),
                   .Uses = std::move(Found.Uses),
                   .MentionsCuda = Found.MentionsCuda},
          .HasLaunch = Found.OffersKernels,
          .UnreadReason = Kind == FileKind::Python ? whyPythonIsUnread(Text).str() : ""};
}

/// The name by which other files refer to it. A Python package has its folder's.
static StringRef moduleName(StringRef Path) {
  StringRef Stem = sys::path::stem(Path);
  return Stem == "__init__" ? sys::path::filename(sys::path::parent_path(Path)) : Stem;
}

/// The dots of a relative import stand for a package above the file.
static StringRef importedName(StringRef Use, StringRef Importer) {
  if (!Use.starts_with("."))
    return Use;
  for (size_t Up = Use.size(); Up > 0; --Up)
    Importer = sys::path::parent_path(Importer);
  return sys::path::filename(Importer);
}

void markBindingUsers(Tree &Files) {
  using Name = std::pair<FileKind, StringRef>;
  auto NameOf = [](const File &Named) { return Name(Named.Kind, moduleName(Named.Path)); };
  std::set<Name> Direct, Reached;
  for (const File &Next : Files.files())
    if (isBinding(Next.Kind) && Next.Facts.Scan.MentionsCuda) {
      Direct.insert(NameOf(Next));
      if (Next.Facts.HasLaunch)
        Reached.insert(NameOf(Next));
    }
  if (Direct.empty())
    return;

  std::map<Name, std::vector<File *>> Importers;
  for (File &Next : Files.files())
    if (isBinding(Next.Kind))
      for (StringRef Use : Next.Facts.Scan.Uses) {
        Name Imported(Next.Kind, importedName(Use, Next.Path));
        Next.UsesCuda |= Direct.contains(Imported);
        if (Next.Kind == FileKind::Python)
          Importers[Imported].push_back(&Next);
      }
  // A kernel may be passed on by any number of modules.
  for (SmallVector<Name> Pending(Reached.begin(), Reached.end()); !Pending.empty();)
    for (File *Importer : Importers[Pending.pop_back_val()]) {
      Importer->UsesCuda = true;
      if (Reached.insert(NameOf(*Importer)).second)
        Pending.push_back(NameOf(*Importer));
    }
}

std::vector<std::string> throwingClasses(const Tree &Files) {
  std::set<std::string> Found;
  for (const File &Next : Files.files())
    if (Next.Kind == FileKind::Java)
      Found.insert(Next.Facts.Scan.Macros.begin(), Next.Facts.Scan.Macros.end());
  return {Found.begin(), Found.end()};
}

Expected<frontend::ParseResult> parseBinding(FileKind Kind, const frontend::ParseRequest &Request,
                                             const api::Table &Api) {
  frontend::ParseResult Result;
  frontend::HostRequest Host{.Path = Request.Path, .ThrowingClasses = Request.Macros};
  Host.Read = [&](StringRef Path) {
    Result.UserFiles.push_back(Path.str());
    return Request.Overlay(Path);
  };
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> Answers;
  Host.Find = [&](StringRef Spelled, StringRef From) {
    auto [Known, IsNew] = Answers.try_emplace({Spelled.str(), From.str()});
    return IsNew ? Known->second = Request.FindHeader(Spelled, From) : Known->second;
  };
  Result.Module =
      Kind == FileKind::Java ? frontend::lowerJava(Host, Api) : frontend::lowerPython(Host);
  if (!Result.Module)
    return createStringError("failed, as the file cannot be read");
  for (const auto &[Question, Paths] : Answers)
    Result.Lookups.push_back(
        {Question.first, Question.second, Paths, Paths.empty() ? "" : Paths.front()});
  return Result;
}

/// For each line of the text, the host's offset of its first character that is not blank, or npos.
static std::vector<size_t> findLines(ArrayRef<StringRef> Lines, StringRef Host) {
  auto Find = [&](StringRef Line, size_t From) {
    std::string Escaped = join(split(Line.trim(), '"'), "\\\"");
    return Line.trim().empty() ? StringRef::npos
                               : std::min(Host.find(Line.trim(), From), Host.find(Escaped, From));
  };
  // A file may hold several kernels that begin alike, so the rarest line says which this is.
  const StringRef *Anchor = min_element(Lines, [&](StringRef Left, StringRef Right) {
    return Host.count(Left.trim()) - 1 < Host.count(Right.trim()) - 1;
  });
  size_t Start = Find(*Anchor, 0);
  for (const StringRef *Line = Anchor; Line-- != Lines.begin() && Start != StringRef::npos;)
    for (size_t At = Find(*Line, 0), Limit = Start; At < Limit; At = Find(*Line, At + 1))
      Start = At;
  std::vector<size_t> Offsets;
  for (StringRef Line : Lines)
    if (size_t At = Offsets.emplace_back(Find(Line, Start)); At != StringRef::npos)
      Start = At + 1;
  return Offsets;
}

void placeInHost(ir::Module &Device, StringRef Text, StringRef HostPath, StringRef HostText) {
  constexpr size_t MaxLines = 2000;
  // The text was parsed under its host's name, but its lines are not the host's.
  for (ir::SourceFile &Each : Device.Files)
    if (&Each == Device.Main)
      Each.Path = "";
  SmallVector<StringRef> Lines(split(Text, '\n'));
  if (Lines.size() > MaxLines)
    return;
  std::vector<size_t> Offsets = findLines(Lines, HostText);
  const ir::SourceFile &Host = Device.Files.emplace_back(Device.save(HostPath));
  auto Move = [&](ir::Location &At) {
    if (At.File != Device.Main || At.Line - 1 >= Lines.size() ||
        Offsets[At.Line - 1] == StringRef::npos)
      return;
    StringRef Line = Lines[At.Line - 1];
    StringRef Before = HostText.take_front(Offsets[At.Line - 1]);
    size_t Within = Line.take_front(At.Column - 1).ltrim().size();
    At = {&Host, static_cast<uint32_t>(Before.count('\n') + 1),
          static_cast<uint32_t>(Before.size() - Before.rfind('\n') + Within)};
  };
  auto MoveRange = [&](ir::Range &Where) {
    ir::Location End{Where.Begin.File, Where.EndLine, Where.EndColumn};
    Move(Where.Begin);
    Move(End);
    End = End.File == Where.Begin.File ? End : Where.Begin;
    Where = {Where.Begin, End.Line, End.Column};
  };
  // Only in a literal of several lines can `extern "C"` be put without escapes.
  bool IsEditable = Lines.size() > 2 && HostText.count(Text.trim()) == 1;
  for (ir::Function &Each : Device.Functions) {
    Move(Each.Where);
    if (IsEditable)
      Move(Each.Begin);
  }
  for (ir::CallSite &Site : Device.Sites) {
    MoveRange(Site.Where);
    for (ir::Argument &Each : Site.Arguments) {
      MoveRange(Each.Where);
      Each.IsEditable &= IsEditable;
    }
  }
}

} // namespace cudalint::workspace
