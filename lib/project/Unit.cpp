#include "project/Unit.h"

#include "ir/Stored.h"
#include "project/Bindings.h"
#include "project/CudaUse.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudalint::project {

static void fields(auto &Visit, Need &Used) {
  Visit(Used.Symbol, Used.Name, Used.Class, Used.DeclaredIn);
}

static void fields(auto &Visit, Input &Read) { Visit(Read.Path, Read.Content); }

static void fields(auto &Visit, Coverage &File) {
  Visit(File.Path, File.Written, File.Inactive, File.Seen, File.Problem, File.InactiveReason);
}

static void fields(auto &Visit, frontend::HeaderLookup &Lookup) {
  Visit(Lookup.Spelled, Lookup.Includer, Lookup.Candidates, Lookup.Chosen);
}

static void fields(auto &Visit, UnitSummary &Summary) {
  Visit(Summary.Ir, Summary.IrSize, Summary.Covered, Summary.CompilerErrors, Summary.Symbols,
        Summary.Exports, Summary.Needs, Summary.HasMain, Summary.Inputs, Summary.SystemHeaders,
        Summary.AbsentFiles, Summary.Lookups, Summary.SharingFault, Summary.LackingBody,
        Summary.HasCuda);
}

namespace {

struct SystemHeader {
  std::string Path;
  FileStamp Stamp;
};

void fields(auto &Visit, SystemHeader &Header) { Visit(Header.Path, Header.Stamp); }

/// What a worker hands back.
struct Parsed {
  UnitSummary Summary;
  std::string Ir;
  /// A packed list of `SystemHeader`.
  std::string SystemHeaders;
  bool UsedSharedHeader = false;
  double HeaderSeconds = 0;
  double ParseSeconds = 0;
  double LowerSeconds = 0;
};

void fields(auto &Visit, Parsed &Result) {
  // The IR is last, so that it is not copied again as the bytes grow.
  Visit(Result.Summary, Result.SystemHeaders, Result.UsedSharedHeader, Result.HeaderSeconds,
        Result.ParseSeconds, Result.LowerSeconds, Result.Ir);
}

/// `Pool` for `gpu::Pool::~Pool`, as a text scan would name it.
std::string unqualified(StringRef Name) { return Name.substr(Name.find_last_of(":~") + 1).str(); }

std::string classOf(const ir::Function &Method) {
  bool HasObject = is_contained(map_range(Method.Params, std::mem_fn(&ir::Parameter::Role)),
                                ir::Parameter::This);
  return HasObject ? unqualified(Method.Name.rsplit("::").first) : "";
}

void summarizeLinkage(const ir::Module &Lowered, UnitSummary &Summary) {
  auto Add = [&](const auto &Entity, bool IsDefined, const std::string &Class) {
    if (Entity.Linkage == ir::Function::Internal || Entity.Symbol.empty())
      return;
    uint64_t Symbol = xxh3_64bits(Entity.Symbol);
    if (IsDefined)
      Summary.Symbols.push_back(Symbol);
    else
      Summary.Needs.push_back({Symbol, unqualified(Entity.Name), Class,
                               Entity.Where ? Entity.Where.File->Path.str() : ""});
  };
  for (const ir::Function &Next : Lowered.Functions) {
    if (Next.Origin != ir::Function::User)
      continue;
    if (Next.Symbol == "main") {
      Summary.HasMain |= Next.isDefined();
      continue;
    }
    Add(Next, Next.isDefined(), classOf(Next));
    if (Next.isDefined() && Next.Linkage != ir::Function::Internal &&
        (Next.Linkage == ir::Function::External || Next.Where.File == Lowered.Main))
      Summary.Exports.push_back(unqualified(Next.Name));
  }
  for (const ir::Global &Next : Lowered.Globals)
    if (Next.Where || Next.IsDefined)
      Add(Next, Next.IsDefined, /*Class=*/"");
  sort(Summary.Exports);
}

UnitSummary summarize(frontend::ParseResult &Result) {
  UnitSummary Summary;
  for (const ir::FileCoverage &File : Result.Module->Coverage)
    Summary.Covered.push_back({File.File->Path.str(), File.Written, File.Inactive, File.Seen,
                               File.Problem.str(), File.InactiveReason.str()});
  summarizeLinkage(*Result.Module, Summary);
  Summary.CompilerErrors = std::move(Result.CompilerErrors);
  Summary.AbsentFiles = std::move(Result.AbsentFiles);
  Summary.Lookups = std::move(Result.Lookups);
  Summary.SharingFault = std::move(Result.SharingFault);
  Summary.LackingBody = std::move(Result.LackingBody);
  return Summary;
}

std::string packSystemHeaders(std::vector<std::string> Paths) {
  sort(Paths);
  std::vector<SystemHeader> Headers;
  for (const std::string &Path : Paths)
    Headers.push_back({Path, stampOf(Path)});
  return pack(Headers);
}

} // namespace

Digest UnitStore::keyOf(const Recipe &How) const {
  const frontend::ParseRequest &Asked = How.Request;
  Digest Text = Asked.Contents ? digest(*Asked.Contents) : contentOf(Asked.Path);
  return digestOf("unit", Whole.FrontEndKey, Whole.Asked.SharesHeaders, Asked.Path, Text,
                  Asked.Lang, Asked.Flags, Asked.Macros, Asked.GuessedIncludes, Asked.Architecture,
                  Asked.HasPerThreadStream);
}

Digest UnitStore::contentOf(StringRef Path) const {
  if (const File *Known = Whole.Files.find(Path))
    return Known->Content;
  std::optional<std::string> Text = expectedToOptional(readText(Path, Whole.Asked.Unsaved));
  return Text ? digest(*Text) : "";
}

bool UnitStore::areUnchanged(const Digest &SystemHeaders) {
  auto [Checked, IsNew] = CheckedLists.try_emplace(SystemHeaders, false);
  if (!IsNew)
    return Checked->second;
  auto Headers = Whole.Store.getRecord<std::vector<SystemHeader>>(SystemHeaders);
  return Checked->second = Headers && all_of(*Headers, [&](const SystemHeader &Header) {
                             auto [Stamp, IsFirst] = Stamps.try_emplace(Header.Path);
                             if (IsFirst)
                               Stamp->second = stampOf(Header.Path);
                             return Stamp->second == Header.Stamp;
                           });
}

bool UnitStore::holds(const UnitSummary &Kept) {
  auto IsSame = [&](const Input &Read) { return contentOf(Read.Path) == Read.Content; };
  auto HasAppeared = [&](const std::string &Path) {
    return Whole.Asked.Unsaved.contains(Path) || sys::fs::is_regular_file(Path);
  };
  auto HasSameAnswer = [&](const frontend::HeaderLookup &Lookup) {
    return Whole.Files.endingIn(Lookup.Spelled, Lookup.Includer) == Lookup.Candidates &&
           !Whole.Kit.hasHeader(Lookup.Spelled);
  };
  return all_of(Kept.Inputs, IsSame) && none_of(Kept.AbsentFiles, HasAppeared) &&
         all_of(Kept.Lookups, HasSameAnswer) && areUnchanged(Kept.SystemHeaders);
}

bool UnitStore::recall(Unit &Wanted) {
  std::optional<UnitSummary> Kept = Whole.Store.getRecord<UnitSummary>(keyOf(Wanted.How));
  if (!Kept || !holds(*Kept))
    return false;
  Wanted.Summary = std::move(*Kept);
  ++Whole.Stats.UnitsCached;
  return true;
}

Expected<std::string> UnitStore::parse(const Recipe &How, bool Waits, bool EndsProcess) const {
  // What is recorded is the text that the compiler was given, even if the file changes meanwhile.
  StringMap<Digest> Given;
  frontend::ParseRequest Asked = How.Request;
  Asked.Overlay = [&](StringRef Path) -> std::optional<std::string> {
    if (Whole.Kit.owns(Path) && !Whole.Files.find(Path))
      return std::nullopt;
    std::optional<std::string> Text = expectedToOptional(readText(Path, Whole.Asked.Unsaved));
    if (Text)
      Given[Path] = digest(*Text);
    return Text;
  };
  Asked.FindHeader = [&](StringRef Spelled, StringRef Includer) {
    return Whole.Files.endingIn(Spelled, Includer);
  };
  frontend::Environment Env{Whole.Kit.Includes, Whole.Asked.ResourceDir,
                            SharesHeaders ? Whole.Store.headerFolder() : "", Waits,
                            /*KeepsCompilerErrors=*/true};
  Env.EndsProcess = EndsProcess;
  const File *Known = Asked.Contents ? nullptr : Whole.Files.find(Asked.Path);
  const frontend::CudaNames &Names = Whole.names(Asked.Path);
  Expected<frontend::ParseResult> Result = Known && isBinding(Known->Kind)
                                               ? parseBinding(Known->Kind, Asked, Names.table())
                                               : frontend::parse(Asked, Env, Names);
  if (!Result)
    return Result.takeError();
  if (!Result->Module)
    return "";

  Parsed Made{
      summarize(*Result),       ir::store(*Result->Module), packSystemHeaders(Result->SystemFiles),
      Result->UsedSharedHeader, Result->HeaderSeconds,      Result->ParseSeconds,
      Result->LowerSeconds};
  Made.Summary.HasCuda = hasCuda(*Result->Module, Names.table(), Known);
  Made.Summary.Ir = digest(Made.Ir);
  Made.Summary.IrSize = Made.Ir.size();
  Made.Summary.SystemHeaders = digest(Made.SystemHeaders);
  for (const std::string &Path : Result->UserFiles)
    if (!Path.empty())
      Made.Summary.Inputs.push_back({Path, Given.contains(Path) ? Given[Path] : contentOf(Path)});
  if (EndsProcess)
    BuryPointer(std::move(Result->Module));
  return pack(Made);
}

void UnitStore::accept(Unit &Target, Expected<std::string> Bytes) {
  ++Whole.Stats.UnitsParsed;
  if (!Bytes) {
    Target.Failure = "parsing " + toString(Bytes.takeError());
    return;
  }
  std::optional<Parsed> Result = unpack<Parsed>(*Bytes);
  if (!Result) {
    Target.Failure = "parsing ended without a result";
    return;
  }
  RunStats &Stats = Whole.Stats;
  Stats.UnitsWithSharedHeader += Result->UsedSharedHeader;
  Stats.HeaderSeconds += Result->HeaderSeconds;
  Stats.ParseSeconds += Result->ParseSeconds;
  Stats.LowerSeconds += Result->LowerSeconds;

  Target.Summary = std::move(Result->Summary);
  if (!Whole.Store.put(Target.Summary.Ir, Result->Ir))
    Target.UnkeptIr = std::move(Result->Ir);
  if (Whole.Store.isLasting()) {
    Whole.Store.put(Target.Summary.SystemHeaders, Result->SystemHeaders);
    CheckedLists.erase(Target.Summary.SystemHeaders);
    Whole.Store.put(keyOf(Target.How), pack(Target.Summary));
  }
}

Expected<std::unique_ptr<ir::Module>> UnitStore::load(const Unit &Target) {
  if (!Target.UnkeptIr.empty())
    return ir::load(Target.UnkeptIr);
  if (std::optional<std::string> Kept = Whole.Store.get(Target.Summary.Ir))
    return ir::load(*Kept);
  Expected<std::string> Bytes = parse(Target.How);
  if (!Bytes)
    return Bytes.takeError();
  Parsed Again = unpack<Parsed>(*Bytes).value_or(Parsed());
  Whole.Store.put(Again.Summary.Ir, Again.Ir);
  return ir::load(Again.Ir);
}

} // namespace cudalint::project
