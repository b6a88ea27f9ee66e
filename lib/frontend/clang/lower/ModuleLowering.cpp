// Finds what the user's files define, and declares each function that is referred to.
#include "frontend/clang/lower/ModuleLowering.h"

#include "frontend/clang/lower/BodyLowering.h"
#include "frontend/clang/lower/Formats.h"
#include "frontend/clang/lower/FunctionLowering.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

struct HelperSignature {
  StringRef Name;
  /// The result, then each parameter: void, bool, pointer, constant pointer or size.
  StringRef Types;
};

/// In the order of `Helper`.
constexpr HelperSignature HelperSignatures[] = {
    {"builtin::new", "ps"},
    {"builtin::new_array", "ps"},
    {"builtin::delete", "vp"},
    {"builtin::delete_array", "vp"},
    {"builtin::stack_buffer", "ps"},
    {"builtin::host_buffer", "ps"},
    {"builtin::device_buffer", "ps"},
    {"builtin::pinned_buffer", "ps"},
    {"builtin::managed_buffer", "ps"},
    {"builtin::release_buffer", "vp"},
    {"builtin::host_read", "vps"},
    {"builtin::host_write", "vps"},
    {"builtin::device_read", "vps"},
    {"builtin::device_write", "vps"},
    {"builtin::move_bytes", "vpps"},
    {"builtin::may_wait", "v"},
    {"builtin::concat", "ccc"},
    {"builtin::length", "sc"},
    {"builtin::thread", "vpp"},
    {"builtin::clock", "s"},
    {"builtin::escape", "vp"},
    {"builtin::surely", "bb"},
};

ir::Function::Targets targetOf(const FunctionDecl &Declared) {
  if (Declared.hasAttr<CUDAGlobalAttr>())
    return ir::Function::Kernel;
  const auto *Device = Declared.getAttr<CUDADeviceAttr>();
  if (!Device)
    return ir::Function::Host;
  // A lambda that does not say where it runs is where its function is.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Declared);
      Method && Method->getParent()->isLambda() && Device->isImplicit()) {
    const auto *Outer = dyn_cast_or_null<FunctionDecl>(Method->getParentFunctionOrMethod());
    return Outer ? std::min(targetOf(*Outer), ir::Function::Device) : ir::Function::Host;
  }
  return Declared.hasAttr<CUDAHostAttr>() ? ir::Function::HostAndDevice : ir::Function::Device;
}

GlobalDecl variantOf(const FunctionDecl &Declared, bool IsForBase) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Declared))
    return {Constructor, IsForBase ? Ctor_Base : Ctor_Complete};
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Declared))
    return {Destructor, IsForBase ? Dtor_Base : Dtor_Complete};
  if (Declared.hasAttr<CUDAGlobalAttr>())
    return {&Declared, KernelReferenceKind::Kernel};
  return {&Declared};
}

uint32_t maxThreads(const FunctionDecl &Kernel) {
  const auto *Bounds = Kernel.getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return 0;
  std::optional<llvm::APSInt> Count =
      Bounds->getMaxThreads()->getIntegerConstantExpr(Kernel.getASTContext());
  return Count ? static_cast<uint32_t>(Count->getLimitedValue(ir::None)) : 0;
}

bool isDeclaredNotToThrow(const FunctionDecl &Declared) {
  const auto *Prototype = Declared.getType()->getAs<FunctionProtoType>();
  if (!Prototype)
    return false;
  if (isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) ||
      Prototype->getExceptionSpecType() == EST_Unparsed)
    return isa<CXXDestructorDecl>(Declared);
  return Prototype->isNothrow();
}

bool isSound(const NamedDecl &Declared) {
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope; Scope = Scope->getParent())
    if (cast<Decl>(Scope)->isInvalidDecl())
      return false;
  QualType Type = cast<ValueDecl>(Declared).getType();
  return !Declared.isInvalidDecl() && !Type->containsErrors() && !Type->isDependentType();
}

} // namespace

std::string qualifiedName(const NamedDecl &Named) {
  auto OwnName = [](const NamedDecl &Part) -> std::string {
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Part))
      return (isa<CXXDestructorDecl>(Part) ? "~" : "") +
             cast<CXXMethodDecl>(Part).getParent()->getNameAsString();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Part); Class && Class->isLambda())
      return "lambda";
    return Part.getNameAsString();
  };
  std::string Name = OwnName(Named);
  for (const DeclContext *Scope = Named.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Outer = dyn_cast<NamedDecl>(Scope); Outer && !Scope->isInlineNamespace())
      if (std::string Prefix = OwnName(*Outer); !Prefix.empty())
        Name.insert(0, Prefix + "::");
  return Name;
}

ir::Function::Linkages linkageOf(GVALinkage Linkage) {
  if (Linkage == GVA_Internal)
    return ir::Function::Internal;
  return Linkage == GVA_StrongExternal ? ir::Function::External : ir::Function::Shared;
}

bool hasAnnotation(const Decl &Declared, StringRef Text) {
  return llvm::any_of(Declared.specific_attrs<AnnotateAttr>(),
                      [&](const AnnotateAttr *Note) { return Note->getAnnotation() == Text; });
}

ModuleLowering::ModuleLowering(const LowerInput &Input, ASTContext &Context, ir::Module &Module)
    : Sema(Input.Sema), Context(Context), Table(Input.Table), Sources(Input.Sources),
      Module(Module), Types(Context, Module), Mangler(Context.createMangleContext()) {
  for (SourceLocation Error : Input.Errors)
    if (Error.isValid())
      Errors.push_back(Context.getSourceManager().getExpansionLoc(Error));
  llvm::sort(Errors);
}

ModuleLowering::~ModuleLowering() = default;

bool ModuleLowering::hasErrorIn(SourceRange Tokens) const {
  if (Errors.empty() || Tokens.isInvalid())
    return false;
  CharSourceRange InFile = Context.getSourceManager().getExpansionRange(Tokens);
  auto First = llvm::lower_bound(Errors, InFile.getBegin());
  return First != Errors.end() && *First <= InFile.getEnd();
}

void ModuleLowering::addDefinitions(const Decl &Declared) {
  if (!Sources.isUsers(Declared.getLocation()) || !Visited.insert(&Declared).second)
    return;
  addPatterns(Declared);
  auto AddEach = [&](auto &&Range) {
    // Lowering a constant may add to the range.
    for (const Decl *Each : llvm::to_vector(Range))
      addDefinitions(*Each);
  };
  if (const auto *Functions = dyn_cast<FunctionTemplateDecl>(&Declared)) {
    for (const FunctionDecl *Instance : llvm::to_vector(Functions->specializations()))
      AddEach(Instance->redecls());
    addTemplate(*Functions);
  } else if (const auto *Classes = dyn_cast<ClassTemplateDecl>(&Declared)) {
    AddEach(Classes->specializations());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&Declared)) {
    if (const NamedDecl *Befriended = Friend->getFriendDecl())
      addDefinitions(*Befriended);
  } else if (Declared.isTemplated()) {
    return;
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&Declared)) {
    // An instance may have been asked for by name, for other files to call.
    bool IsDefinition = Function->doesThisDeclarationHaveABody() ||
                        (Function->hasSkippedBody() && Function->isTemplateInstantiation());
    if (IsDefinition && !Function->isImplicit() && !Function->isDefaulted() &&
        !Function->isConsteval())
      function(*Function);
  } else if (const auto *Variable = dyn_cast<VarDecl>(&Declared)) {
    // A constant matters only where it is used.
    if (Variable->hasGlobalStorage() && Variable->isThisDeclarationADefinition() &&
        (Variable->isExternallyVisible() || !Variable->isUsableInConstantExpressions(Context)))
      global(*Variable);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(Declared)) {
    AddEach(cast<DeclContext>(Declared).decls());
  }
}

/// Lists a kernel or device template that has no instance, so that a lookup can name it.
void ModuleLowering::addTemplate(const FunctionTemplateDecl &Template) {
  const FunctionDecl &Pattern = *Template.getTemplatedDecl();
  if (!Template.specializations().empty() || targetOf(Pattern) == ir::Function::Host ||
      !Pattern.isThisDeclarationADefinition() || isa<CXXMethodDecl>(Pattern))
    return;
  ir::Function &Made = Module.Functions[addFunction(/*MayThrow=*/false)];
  Made.Name = Module.save(qualifiedName(Pattern));
  Made.Target = targetOf(Pattern);
  Made.Linkage = ir::Function::Shared;
  Made.IsTemplate = true;
  Made.Where = Sources.location(Pattern.getLocation());
  Made.Begin = Sources.location(Template.getBeginLoc());
}

void ModuleLowering::addPatterns(const Decl &Declared) {
  if (const auto *Template = dyn_cast<TemplateDecl>(&Declared);
      Template && Template->getTemplatedDecl())
    return addPatterns(*Template->getTemplatedDecl());
  if (!Declared.isTemplated())
    return;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Declared))
    for (const Decl *Member : Class->decls())
      addPatterns(*Member);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declared);
      Function && Function->doesThisDeclarationHaveABody())
    addPattern(*Function);
}

void ModuleLowering::addPattern(const FunctionDecl &Pattern) { Patterns.insert(&Pattern); }

void ModuleLowering::lowerUnusedPatterns() {
  // Lowering one adds those of its lambdas.
  for (size_t Next = 0; Next < Patterns.size(); ++Next) {
    const FunctionDecl &Pattern = *Patterns[Next];
    if (Instantiated.contains(Pattern.getCanonicalDecl()) ||
        targetOf(Pattern) >= ir::Function::Device || !usesCuda(Pattern.getBody(), *this))
      continue;
    uint32_t Index = addFunction(/*MayThrow=*/true);
    ir::Function &Made = Module.Functions[Index];
    Made.Name = Module.save(qualifiedName(Pattern));
    Made.Symbol = Module.save((Made.Name + ".pattern").str());
    Made.Linkage = ir::Function::Internal;
    Made.IsTemplate = Made.HasErrors = true;
    Made.Where = Sources.location(Pattern.getLocation());
    describeParameters(Pattern, Made);
    Pending.push_back({Index, &Pattern, [](FunctionLowering &Code) {
                         Code.body().lowerDefinition(/*IsForBase=*/false);
                       }});
    lowerPendingBodies();
  }
}

void ModuleLowering::lowerPendingBodies() {
  // A library of kernels makes hundreds of instances of each. Past this many instructions of such
  // repeats, further ones are only declared, which makes them unknown code.
  constexpr size_t MaxRepeatedDeviceCode = 6000;
  size_t Repeated = 0;
  while (!Pending.empty()) {
    PendingBody Next = std::move(Pending.front());
    Pending.pop_front();
    ir::Function &Made = Module.Functions[Next.Index];
    const FunctionDecl *Pattern =
        Next.Declared ? Next.Declared->getTemplateInstantiationPattern() : nullptr;
    bool IsRepeat = Pattern && !Instantiated.insert(Pattern->getCanonicalDecl()).second &&
                    Made.Target >= ir::Function::Device;
    if (IsRepeat && Repeated > MaxRepeatedDeviceCode)
      continue;
    FunctionLowering Lowering(*this, Made, Next.Declared);
    // An exception that reaches the edge of a `noexcept` function ends the process.
    if (!Throws[Next.Index] && Context.getLangOpts().CPlusPlus &&
        Lowering.Built.Target < ir::Function::Device)
      Lowering.Cleanups.push_back(
          {.Emit = [&] { Lowering.Build.stop(); }, .IsOnlyForUnwinding = true});
    Next.Emit(Lowering);
    Lowering.finish();
    if (IsRepeat)
      for (const ir::Block &Each : Made.Blocks)
        Repeated += Each.Instructions.size();
  }
}

uint32_t ModuleLowering::addFunction(bool MayThrow) {
  Module.Functions.emplace_back().Returns = Types.Void;
  Throws.push_back(MayThrow && Context.getLangOpts().CPlusPlus);
  return static_cast<uint32_t>(Module.Functions.size() - 1);
}

ir::Operand ModuleLowering::functionAddress(uint32_t Index) const {
  return {ir::Operand::Function, Index, 0, Types.VoidPointer};
}

bool ModuleLowering::mayThrow(ir::Operand Callee) const {
  return Callee.Kind == ir::Operand::Function ? Throws[Callee.Index]
                                              : Callee.Kind != ir::Operand::Unknown;
}

ir::Operand ModuleLowering::function(const FunctionDecl &Named, bool IsForBase) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Named);
  IsForBase = IsForBase && Method && Method->getParent()->getNumVBases() > 0;
  auto [Known, IsNew] = Functions.try_emplace({Named.getCanonicalDecl(), IsForBase},
                                              static_cast<uint32_t>(Module.Functions.size()));
  uint32_t Index = Known->second;
  if (!IsNew)
    return functionAddress(Index);
  addFunction(/*MayThrow=*/false);

  BodyEmitter Emit = chooseBody(Named, IsForBase);
  const FunctionDecl *Declared = Named.getDefinition();
  if (!Declared)
    Declared = Named.getMostRecentDecl();
  ir::Function &Made = Module.Functions[Index];
  describe(*Declared, Made);
  const FunctionDecl *Pattern = Declared->getTemplateInstantiationPattern();
  if (Made.Origin == ir::Function::User && (Pattern ? Pattern : Declared)->hasSkippedBody())
    LackingBody = Made.Name;
  Made.Symbol = symbol(variantOf(*Declared, IsForBase));
  Throws[Index] = Context.getLangOpts().CPlusPlus && (Emit || Made.Origin == ir::Function::User) &&
                  Made.Target < ir::Function::Device && !isDeclaredNotToThrow(*Declared);
  if (Emit)
    Pending.push_back({Index, Declared, std::move(Emit)});
  return functionAddress(Index);
}

StringRef ModuleLowering::symbol(GlobalDecl Declared) {
  const auto &Named = *cast<NamedDecl>(Declared.getDecl());
  if (!isSound(Named))
    return Module.save(qualifiedName(Named));
  if (!Mangler->shouldMangleDeclName(&Named))
    return Module.save(Named.getNameAsString());
  SmallString<128> Mangled;
  llvm::raw_svector_ostream Out(Mangled);
  Mangler->mangleName(Declared, Out);
  // An assembler label is marked with a first byte of 1.
  return Module.save(Mangled.str().ltrim('\1'));
}

void ModuleLowering::describe(const FunctionDecl &Declared, ir::Function &Made) {
  std::string Name = qualifiedName(Declared);
  StringRef Plain = Name;
  if (Declared.getBuiltinID())
    Plain.consume_front("__builtin_");
  Made.Name = Module.save(Plain);
  Made.Origin = isUsers(Declared) ? ir::Function::User : ir::Function::Library;
  Made.Target = targetOf(*Declared.getMostRecentDecl());
  if (Declared.isDefined())
    Made.Linkage = linkageOf(Context.GetGVALinkageForFunction(&Declared));
  else if (!Declared.isExternallyVisible())
    Made.Linkage = ir::Function::Internal;
  Made.HasCLinkage = Declared.isExternC();
  Made.IsTemplate = Declared.isTemplateInstantiation() || Declared.getPrimaryTemplate();
  Made.IsVariadic = Declared.isVariadic() || Declared.getType()->isFunctionNoProtoType();
  Made.IsConstructor = isa<CXXConstructorDecl>(Declared);
  Made.IsDestructor = isa<CXXDestructorDecl>(Declared);
  const auto *Prototype = Declared.getType()->getAs<FunctionProtoType>();
  Made.IsNoexcept = Prototype && !isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) &&
                    Prototype->getExceptionSpecType() != EST_Unparsed && Prototype->isNothrow();
  Made.HasErrors = Declared.isInvalidDecl() || hasErrorIn(Declared.getSourceRange());
  Made.IsRemoved = hasAnnotation(Declared, "removed");
  Made.Where = Sources.location(Declared.getLocation());
  Made.Begin = Sources.location(Declared.getBeginLoc());
  Made.MaxThreads = maxThreads(Declared);
  describeParameters(Declared, Made);
}

void ModuleLowering::describeParameters(const FunctionDecl &Declared, ir::Function &Made) {
  const ir::Type *Returns = Types.get(Declared.getReturnType());
  if (isAggregate(Declared.getReturnType()))
    Made.Params.push_back({{}, Types.pointerTo(Returns), ir::Parameter::Result});
  else
    Made.Returns = Returns;
  // The attribute counts from 1, with the object but not the result.
  if (const auto *Format = Declared.getAttr<FormatAttr>();
      Format && Format->getType()->getName().ends_with("printf"))
    Made.FormatParam = static_cast<uint32_t>(Made.Params.size()) + Format->getFormatIdx() - 1;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Declared);
      Method && Method->isImplicitObjectMemberFunction())
    Made.Params.push_back({"this", Types.loosely(Method->getThisType()), ir::Parameter::This});
  for (const ParmVarDecl *Param : Declared.parameters())
    Made.Params.push_back({Module.save(Param->getName()), Types.ofVariable(*Param)});
}

ir::Operand ModuleLowering::helper(Helper Which) {
  if (auto Known = Helpers.find(Which); Known != Helpers.end())
    return functionAddress(Known->second);
  auto TypeOf = [&](char Letter) {
    return Letter == 'v'   ? Types.Void
           : Letter == 'b' ? Types.Bool
           : Letter == 'p' ? Types.VoidPointer
           : Letter == 'c' ? Types.CString
                           : Types.Size;
  };
  const HelperSignature &Signature = HelperSignatures[llvm::to_underlying(Which)];
  uint32_t Index = Helpers[Which] = addFunction(/*MayThrow=*/false);
  ir::Function &Made = Module.Functions[Index];
  Made.Symbol = Made.Name = Signature.Name;
  Made.Origin = ir::Function::Library;
  Made.Returns = TypeOf(Signature.Types.front());
  for (char Letter : Signature.Types.drop_front())
    Made.Params.push_back({{}, TypeOf(Letter)});
  return functionAddress(Index);
}

ir::Operand ModuleLowering::synthesize(StringRef Name, ArrayRef<const ir::Type *> Params,
                                       const ir::Type *Returns, BodyEmitter Emit) {
  uint32_t Index = addFunction(/*MayThrow=*/true);
  ir::Function &Made = Module.Functions[Index];
  Made.Name = Module.save(Name);
  Made.Symbol = Module.save((Name + "." + Twine(Index)).str());
  Made.Origin = ir::Function::Library;
  Made.Linkage = ir::Function::Internal;
  Made.Returns = Returns;
  for (const ir::Type *Ty : Params)
    Made.Params.push_back({{}, Ty});
  Pending.push_back({Index, nullptr, std::move(Emit)});
  return functionAddress(Index);
}

ir::Operand ModuleLowering::string(StringRef Text, SourceRange Written) {
  auto [Known, IsNew] = Strings.try_emplace(Text, static_cast<uint32_t>(Module.Strings.size()));
  if (IsNew) {
    StringRef Saved = Module.save(Text);
    Module.Strings.push_back({Saved, {}, parseFormat(Saved, Context)});
  }
  if (ir::Range &Where = Module.Strings[Known->second].Where; !Where)
    Where = Sources.range(Written);
  return {ir::Operand::String, Known->second, 0, Types.CString};
}

std::optional<int64_t> ModuleLowering::fieldOffset(const FieldDecl &Field) const {
  if (Field.isInvalidDecl() || !hasLayout(Context.getCanonicalTagType(Field.getParent())))
    return std::nullopt;
  return Context.getFieldOffset(&Field) / Context.getCharWidth();
}

int64_t ModuleLowering::baseOffset(const CXXRecordDecl &Derived, const CXXRecordDecl &Base,
                                   bool IsVirtual) const {
  if (!hasLayout(Context.getCanonicalTagType(&Derived)))
    return 0;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Derived);
  return (IsVirtual ? Layout.getVBaseClassOffset(&Base) : Layout.getBaseClassOffset(&Base))
      .getQuantity();
}

} // namespace cudalint::frontend
