// Finds what the user's files define, and declares each function that is referred to.
#include "frontend/clang/lower/ModuleLowering.h"

#include "api/Table.h"
#include "frontend/clang/lower/BodyLowering.h"
#include "frontend/clang/lower/Formats.h"
#include "frontend/clang/lower/FunctionLowering.h"
#include "frontend/clang/lower/TypeTests.h"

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
  /// A letter for the result, then one for each parameter: `v` void, `b` bool, `p` pointer, `c` C
  /// string, `s` size.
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
    {"builtin::host_fill", "vpbs"},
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

ir::Function::Targets targetOf(const FunctionDecl &Declaration) {
  if (Declaration.hasAttr<CUDAGlobalAttr>())
    return ir::Function::Kernel;
  const auto *Device = Declaration.getAttr<CUDADeviceAttr>();
  if (!Device)
    return ir::Function::Host;
  // A lambda with no explicit target runs where its enclosing function does.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Declaration);
      Method && Method->getParent()->isLambda() && Device->isImplicit()) {
    const auto *Outer = dyn_cast_or_null<FunctionDecl>(Method->getParentFunctionOrMethod());
    return Outer ? std::min(targetOf(*Outer), ir::Function::Device) : ir::Function::Host;
  }
  return Declaration.hasAttr<CUDAHostAttr>() ? ir::Function::HostAndDevice : ir::Function::Device;
}

GlobalDecl variantOf(const FunctionDecl &Declaration, bool IsForBase) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Declaration))
    return {Constructor, IsForBase ? Ctor_Base : Ctor_Complete};
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Declaration))
    return {Destructor, IsForBase ? Dtor_Base : Dtor_Complete};
  if (Declaration.hasAttr<CUDAGlobalAttr>())
    return {&Declaration, KernelReferenceKind::Kernel};
  return {&Declaration};
}

/// 0 if it is not a constant.
uint32_t countOf(const Expr &Argument, const ASTContext &Context) {
  std::optional<llvm::APSInt> Count =
      Argument.isValueDependent() ? std::nullopt : Argument.getIntegerConstantExpr(Context);
  return Count ? static_cast<uint32_t>(Count->getLimitedValue(ir::None)) : 0;
}

/// The annotations come from the dialect header and from TargetDependence.
void describeDeviceAttributes(const FunctionDecl &Declaration, ir::Function &IRFunction) {
  if (const auto *Bounds = Declaration.getAttr<CUDALaunchBoundsAttr>())
    IRFunction.MaxThreads = countOf(*Bounds->getMaxThreads(), Declaration.getASTContext());
  for (const auto *Note : Declaration.specific_attrs<AnnotateAttr>()) {
    if (Note->getAnnotation() != "cluster_dims" || Note->args_size() == 0)
      continue;
    std::ranges::fill(IRFunction.ClusterShape, 1);
    for (auto [Blocks, Argument] : llvm::zip(IRFunction.ClusterShape, Note->args()))
      Blocks = countOf(*Argument, Declaration.getASTContext());
  }
  IRFunction.DeclaresBlock = hasAnnotation(Declaration, "block_size");
  IRFunction.DependsOnTarget = hasAnnotation(Declaration, "depends_on_target");
}

bool overridesEntryPoint(const FunctionDecl &Declaration, const api::Table &Table) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Declaration.getCanonicalDecl());
  return Method && llvm::any_of(Method->overridden_methods(), [&](const CXXMethodDecl *Base) {
           const api::Entry *Entry = Table.find(qualifiedName(*Base), Base->getNumParams() + 1);
           return (Entry &&
                   std::ranges::count(Entry->Actions, api::Verb::Bind, &api::Action::Kind)) ||
                  overridesEntryPoint(*Base, Table);
         });
}

bool isDeclaredNotToThrow(const FunctionDecl &Declaration) {
  const auto *Prototype = Declaration.getType()->getAs<FunctionProtoType>();
  if (!Prototype)
    return false;
  if (isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) ||
      Prototype->getExceptionSpecType() == EST_Unparsed)
    return isa<CXXDestructorDecl>(Declaration);
  return Prototype->isNothrow();
}

/// Whether the declaration and its scopes are valid and not dependent, as the mangler requires.
bool canMangle(const NamedDecl &Declaration) {
  for (const DeclContext *Scope = Declaration.getDeclContext(); Scope; Scope = Scope->getParent())
    if (cast<Decl>(Scope)->isInvalidDecl())
      return false;
  QualType Type = cast<ValueDecl>(Declaration).getType();
  return !Declaration.isInvalidDecl() && !Type->containsErrors() && !Type->isDependentType();
}

} // namespace

std::string qualifiedName(const NamedDecl &Declaration) {
  auto UnqualifiedName = [](const NamedDecl &Part) -> std::string {
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Part))
      return (isa<CXXDestructorDecl>(Part) ? "~" : "") +
             cast<CXXMethodDecl>(Part).getParent()->getNameAsString();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Part); Class && Class->isLambda())
      return "lambda";
    return Part.getNameAsString();
  };
  std::string Name = UnqualifiedName(Declaration);
  for (const DeclContext *Scope = Declaration.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Outer = dyn_cast<NamedDecl>(Scope); Outer && !Scope->isInlineNamespace())
      if (std::string Prefix = UnqualifiedName(*Outer); !Prefix.empty())
        Name.insert(0, Prefix + "::");
  return Name;
}

ir::Function::Linkages linkageOf(GVALinkage Linkage) {
  if (Linkage == GVA_Internal)
    return ir::Function::Internal;
  return Linkage == GVA_StrongExternal ? ir::Function::External : ir::Function::Shared;
}

bool hasAnnotation(const Decl &Declaration, StringRef Text) {
  return llvm::any_of(Declaration.specific_attrs<AnnotateAttr>(),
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

void ModuleLowering::addDefinitions(const Decl &Declaration) {
  if (!Sources.isUsers(Declaration.getLocation()) || !Visited.insert(&Declaration).second)
    return;
  addPatterns(Declaration);
  auto AddAll = [&](auto &&Range) {
    // Lowering a constant may add to the range.
    for (const Decl *Member : llvm::to_vector(Range))
      addDefinitions(*Member);
  };
  if (const auto *FunctionTemplate = dyn_cast<FunctionTemplateDecl>(&Declaration)) {
    for (const FunctionDecl *Instance : llvm::to_vector(FunctionTemplate->specializations()))
      AddAll(Instance->redecls());
    addTemplate(*FunctionTemplate);
  } else if (const auto *ClassTemplate = dyn_cast<ClassTemplateDecl>(&Declaration)) {
    AddAll(ClassTemplate->specializations());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&Declaration)) {
    if (const NamedDecl *Befriended = Friend->getFriendDecl())
      addDefinitions(*Befriended);
  } else if (Declaration.isTemplated()) {
    return;
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration)) {
    // An explicit instantiation counts even if its body was skipped, since other files may call it.
    bool IsDefinition = Function->doesThisDeclarationHaveABody() ||
                        (Function->hasSkippedBody() && Function->isTemplateInstantiation());
    if (IsDefinition && !Function->isImplicit() && !Function->isDefaulted() &&
        !Function->isConsteval())
      function(*Function);
    else if (Function->hasSkippedBody() && targetOf(*Function) < ir::Function::Device)
      Members.addUnlowered(*Function);
  } else if (const auto *Variable = dyn_cast<VarDecl>(&Declaration)) {
    // A constant matters only where it is used.
    if (Variable->hasGlobalStorage() && Variable->isThisDeclarationADefinition() &&
        (Variable->isExternallyVisible() || !Variable->isUsableInConstantExpressions(Context)))
      global(*Variable);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(Declaration)) {
    AddAll(cast<DeclContext>(Declaration).decls());
  }
}

/// Lists a kernel or device template that has no instance, so that a lookup can name it.
void ModuleLowering::addTemplate(const FunctionTemplateDecl &Template) {
  const FunctionDecl &Pattern = *Template.getTemplatedDecl();
  if (!Template.specializations().empty() || targetOf(Pattern) == ir::Function::Host ||
      !Pattern.isThisDeclarationADefinition() || isa<CXXMethodDecl>(Pattern))
    return;
  ir::Function &IRFunction = Module.Functions[addFunction(/*MayThrow=*/false)];
  IRFunction.Name = Module.save(qualifiedName(Pattern));
  IRFunction.Target = targetOf(Pattern);
  IRFunction.Linkage = ir::Function::Shared;
  IRFunction.IsTemplate = true;
  IRFunction.Where = Sources.location(Pattern.getLocation());
  IRFunction.Begin = Sources.location(Template.getBeginLoc());
}

void ModuleLowering::addPatterns(const Decl &Declaration) {
  if (const auto *Template = dyn_cast<TemplateDecl>(&Declaration);
      Template && Template->getTemplatedDecl())
    return addPatterns(*Template->getTemplatedDecl());
  if (!Declaration.isTemplated())
    return;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Declaration))
    for (const Decl *Member : Class->decls())
      addPatterns(*Member);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
      Function && Function->doesThisDeclarationHaveABody())
    addPattern(*Function);
  else if (Function && Function->hasSkippedBody() && targetOf(*Function) < ir::Function::Device)
    Members.addUnlowered(*Function);
}

void ModuleLowering::addPattern(const FunctionDecl &Pattern) { Patterns.insert(&Pattern); }

void ModuleLowering::lowerUnusedPatterns() {
  // The other methods of such a class may allocate, or release, what it gives to CUDA.
  llvm::DenseSet<const DeclContext *> CudaClasses;
  for (const FunctionDecl *Pattern : Patterns)
    if (isa<CXXMethodDecl>(Pattern) && targetOf(*Pattern) == ir::Function::Host &&
        !CudaClasses.contains(Pattern->getParent()) && usesCuda(Pattern->getBody(), *this))
      CudaClasses.insert(Pattern->getParent());
  // Lowering one adds those of its lambdas.
  for (size_t I = 0; I < Patterns.size(); ++I) {
    const FunctionDecl &Pattern = *Patterns[I];
    if (Instantiated.contains(Pattern.getCanonicalDecl()) ||
        targetOf(Pattern) >= ir::Function::Device)
      continue;
    if (!CudaClasses.contains(Pattern.getParent()) && !usesCuda(Pattern.getBody(), *this)) {
      Members.addUnlowered(Pattern);
      continue;
    }
    uint32_t Index = addFunction(/*MayThrow=*/true);
    ir::Function &IRFunction = Module.Functions[Index];
    IRFunction.Name = Module.save(qualifiedName(Pattern));
    IRFunction.Symbol = Module.save((IRFunction.Name + ".pattern").str());
    IRFunction.Linkage = ir::Function::Internal;
    IRFunction.IsTemplate = IRFunction.HasErrors = true;
    IRFunction.TestsItsTypes = testsItsTypes(Pattern);
    IRFunction.IsConstructor = isa<CXXConstructorDecl>(Pattern);
    IRFunction.IsDestructor = isa<CXXDestructorDecl>(Pattern);
    IRFunction.Where = Sources.location(Pattern.getLocation());
    describeParameters(Pattern, IRFunction);
    Pending.push_back({Index, &Pattern, [](FunctionLowering &Code) {
                         Code.body().lowerDefinition(/*IsForBase=*/false);
                       }});
    lowerPendingBodies();
  }
}

void ModuleLowering::lowerPendingBodies() {
  // A kernel library may instantiate each template hundreds of times. Once the instances after the
  // first add up to this many instructions, further ones are only declared, and so are unknown
  // code.
  constexpr size_t MaxRepeatedDeviceCode = 6000;
  size_t RepeatedInstructions = 0;
  while (!Pending.empty()) {
    PendingBody Body = std::move(Pending.front());
    Pending.pop_front();
    ir::Function &IRFunction = Module.Functions[Body.Index];
    const FunctionDecl *Pattern =
        Body.Declaration ? Body.Declaration->getTemplateInstantiationPattern() : nullptr;
    bool IsRepeat = Pattern && !Instantiated.insert(Pattern->getCanonicalDecl()).second &&
                    IRFunction.Target >= ir::Function::Device;
    if (IsRepeat && RepeatedInstructions > MaxRepeatedDeviceCode)
      continue;
    FunctionLowering Lowering(*this, IRFunction, Body.Declaration);
    // An exception that reaches the edge of a `noexcept` function ends the process.
    if (!Throws[Body.Index] && Context.getLangOpts().CPlusPlus &&
        Lowering.IRFunction.Target < ir::Function::Device)
      Lowering.Cleanups.push_back(
          {.Emit = [&] { Lowering.Build.stop(); }, .IsOnlyForUnwinding = true});
    Body.Emit(Lowering);
    Lowering.finish();
    if (IsRepeat)
      for (const ir::Block &Block : IRFunction.Blocks)
        RepeatedInstructions += Block.Instructions.size();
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

ir::Operand ModuleLowering::function(const FunctionDecl &Callee, bool IsForBase) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  IsForBase = IsForBase && Method && Method->getParent()->getNumVBases() > 0;
  auto [It, IsNew] = Functions.try_emplace({Callee.getCanonicalDecl(), IsForBase},
                                           static_cast<uint32_t>(Module.Functions.size()));
  uint32_t Index = It->second;
  if (!IsNew)
    return functionAddress(Index);
  addFunction(/*MayThrow=*/false);

  BodyEmitter Emit = chooseBody(Callee, IsForBase);
  const FunctionDecl *Declaration = Callee.getDefinition();
  if (!Declaration)
    Declaration = Callee.getMostRecentDecl();
  ir::Function &IRFunction = Module.Functions[Index];
  describe(*Declaration, IRFunction);
  const FunctionDecl *Pattern = Declaration->getTemplateInstantiationPattern();
  if (IRFunction.Origin == ir::Function::User &&
      (Pattern ? Pattern : Declaration)->hasSkippedBody())
    NeededSkippedBody = IRFunction.Name;
  IRFunction.Symbol = symbol(variantOf(*Declaration, IsForBase));
  Throws[Index] = Context.getLangOpts().CPlusPlus &&
                  (Emit || IRFunction.Origin == ir::Function::User) &&
                  IRFunction.Target < ir::Function::Device && !isDeclaredNotToThrow(*Declaration);
  if (Emit)
    Pending.push_back({Index, Declaration, std::move(Emit)});
  return functionAddress(Index);
}

StringRef ModuleLowering::symbol(GlobalDecl Variant) {
  const auto &Declaration = *cast<NamedDecl>(Variant.getDecl());
  if (!canMangle(Declaration))
    return Module.save(qualifiedName(Declaration));
  if (!Mangler->shouldMangleDeclName(&Declaration))
    return Module.save(Declaration.getNameAsString());
  SmallString<128> Mangled;
  llvm::raw_svector_ostream Out(Mangled);
  Mangler->mangleName(Variant, Out);
  // An assembler label is marked with a first byte of 1.
  return Module.save(Mangled.str().ltrim('\1'));
}

void ModuleLowering::describe(const FunctionDecl &Declaration, ir::Function &IRFunction) {
  std::string Name = qualifiedName(Declaration);
  StringRef UnprefixedName = Name;
  if (Declaration.getBuiltinID())
    UnprefixedName.consume_front("__builtin_");
  IRFunction.Name = Module.save(UnprefixedName);
  IRFunction.Origin = isUserFunction(Declaration) ? ir::Function::User : ir::Function::Library;
  IRFunction.Target = targetOf(*Declaration.getMostRecentDecl());
  if (Declaration.isDefined())
    IRFunction.Linkage = linkageOf(Context.GetGVALinkageForFunction(&Declaration));
  else if (!Declaration.isExternallyVisible())
    IRFunction.Linkage = ir::Function::Internal;
  IRFunction.HasCLinkage = Declaration.isExternC();
  IRFunction.IsTemplate = Declaration.isTemplateInstantiation() || Declaration.getPrimaryTemplate();
  IRFunction.IsVariadic =
      Declaration.isVariadic() || Declaration.getType()->isFunctionNoProtoType();
  IRFunction.IsConstructor = isa<CXXConstructorDecl>(Declaration);
  IRFunction.IsDestructor = isa<CXXDestructorDecl>(Declaration);
  const auto *Prototype = Declaration.getType()->getAs<FunctionProtoType>();
  IRFunction.IsNoexcept =
      Prototype && !isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) &&
      Prototype->getExceptionSpecType() != EST_Unparsed && Prototype->isNothrow();
  IRFunction.HasErrors = Declaration.isInvalidDecl() || hasErrorIn(Declaration.getSourceRange());
  IRFunction.IsRemoved = hasAnnotation(Declaration, "removed");
  IRFunction.IsEntryPoint = overridesEntryPoint(Declaration, Table);
  IRFunction.Where = Sources.location(Declaration.getLocation());
  IRFunction.Begin = Sources.location(Declaration.getBeginLoc());
  describeDeviceAttributes(Declaration, IRFunction);
  describeParameters(Declaration, IRFunction);
}

void ModuleLowering::describeParameters(const FunctionDecl &Declaration, ir::Function &IRFunction) {
  const ir::Type *Returns = Types.get(Declaration.getReturnType());
  if (isAggregate(Declaration.getReturnType()))
    IRFunction.Params.push_back({{}, Types.pointerTo(Returns), ir::Parameter::Result});
  else
    IRFunction.Returns = Returns;
  // The attribute counts from 1, with the object but not the result.
  if (const auto *Format = Declaration.getAttr<FormatAttr>();
      Format && Format->getType()->getName().ends_with("printf"))
    IRFunction.FormatParam =
        static_cast<uint32_t>(IRFunction.Params.size()) + Format->getFormatIdx() - 1;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Declaration);
      Method && Method->isImplicitObjectMemberFunction())
    IRFunction.Params.push_back(
        {"this", Types.loosely(Method->getThisType()), ir::Parameter::This});
  for (const ParmVarDecl *Param : Declaration.parameters())
    IRFunction.Params.push_back({Module.save(Param->getName()), Types.ofVariable(*Param)});
}

ir::Operand ModuleLowering::helper(Helper Kind) {
  if (auto It = Helpers.find(Kind); It != Helpers.end())
    return functionAddress(It->second);
  auto TypeOf = [&](char Letter) {
    return Letter == 'v'   ? Types.Void
           : Letter == 'b' ? Types.Bool
           : Letter == 'p' ? Types.VoidPointer
           : Letter == 'c' ? Types.CString
                           : Types.Size;
  };
  const HelperSignature &Signature = HelperSignatures[llvm::to_underlying(Kind)];
  uint32_t Index = Helpers[Kind] = addFunction(/*MayThrow=*/false);
  ir::Function &IRFunction = Module.Functions[Index];
  IRFunction.Symbol = IRFunction.Name = Signature.Name;
  IRFunction.Origin = ir::Function::Library;
  IRFunction.Returns = TypeOf(Signature.Types.front());
  for (char Letter : Signature.Types.drop_front())
    IRFunction.Params.push_back({{}, TypeOf(Letter)});
  return functionAddress(Index);
}

ir::Operand ModuleLowering::synthesize(StringRef Name, ArrayRef<const ir::Type *> Params,
                                       const ir::Type *Returns, BodyEmitter Emit) {
  uint32_t Index = addFunction(/*MayThrow=*/true);
  ir::Function &IRFunction = Module.Functions[Index];
  IRFunction.Name = Module.save(Name);
  IRFunction.Symbol = Module.save((Name + "." + Twine(Index)).str());
  IRFunction.Origin = ir::Function::Library;
  IRFunction.Linkage = ir::Function::Internal;
  IRFunction.Returns = Returns;
  for (const ir::Type *Ty : Params)
    IRFunction.Params.push_back({{}, Ty});
  Pending.push_back({Index, nullptr, std::move(Emit)});
  return functionAddress(Index);
}

ir::Operand ModuleLowering::string(StringRef Text, SourceRange Range) {
  auto [It, IsNew] = Strings.try_emplace(Text, static_cast<uint32_t>(Module.Strings.size()));
  if (IsNew) {
    StringRef Saved = Module.save(Text);
    Module.Strings.push_back({Saved, {}, parseFormat(Saved, Context)});
  }
  if (ir::Range &Where = Module.Strings[It->second].Where; !Where)
    Where = Sources.range(Range);
  return {ir::Operand::String, It->second, 0, Types.CString};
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
