// Recognises the library types that have models, and the functions that a rule is for.
#include "frontend/clang/models/Families.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

const CXXRecordDecl *classOf(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() ? Class->getDefinition() : Class;
}

Family familyByName(StringRef Name) {
  return llvm::StringSwitch<Family>(Name)
      .Cases({"std::vector", "thrust::detail::vector_base", "thrust::device_vector",
              "thrust::host_vector"},
             Family::Vector)
      .Case("std::array", Family::Array)
      .Case("std::basic_string", Family::String)
      .Case("std::unique_ptr", Family::UniquePointer)
      .Cases({"std::shared_ptr", "std::__shared_ptr", "std::__shared_ptr_access"},
             Family::SharedPointer)
      .Cases({"std::function", "std::_Function_base"}, Family::Function)
      .Cases({"std::thread", "std::jthread"}, Family::Thread)
      .Cases({"__gnu_cxx::__normal_iterator", "thrust::detail::normal_iterator",
              "thrust::iterator_facade", "thrust::iterator_adaptor", "thrust::pointer",
              "thrust::device_ptr"},
             Family::Iterator)
      .Cases({"thrust::reference", "thrust::device_reference", "thrust::tagged_reference"},
             Family::Reference)
      .Cases({"std::basic_ostream", "std::basic_istream"}, Family::Stream)
      .Cases({"std::mutex", "std::recursive_mutex", "std::timed_mutex", "std::shared_mutex",
              "std::lock_guard", "std::unique_lock", "std::scoped_lock", "std::shared_lock"},
             Family::Lock)
      .Cases({"std::condition_variable", "std::condition_variable_any"}, Family::Condition)
      .Cases({"std::weak_ptr", "std::__weak_ptr", "std::__weak_count", "std::__shared_count",
              "std::chrono::duration", "std::chrono::time_point"},
             Family::Opaque)
      .Default(Family::None);
}

/// Whether an object of the class has room for the words that its model stores.
bool holdsWords(const CXXRecordDecl &Class, unsigned Words) {
  const ASTContext &Context = Class.getASTContext();
  QualType Type = Context.getCanonicalTagType(&Class);
  return !hasLayout(Type) ||
         Context.getTypeSize(Type) >= Words * Context.getTypeSize(Context.VoidPtrTy);
}

bool isChar(QualType Type) { return !Type.isNull() && Type->isCharType(); }

Side sideOfSystem(QualType Tag) {
  std::string Name = className(Tag);
  if (StringRef(Name).starts_with("thrust::cuda_cub::"))
    return Side::Device;
  return StringRef(Name).starts_with("thrust::system::") ? Side::Host : Side::Unknown;
}

} // namespace

std::string className(QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  return Class ? qualifiedName(*Class) : "";
}

std::string fullName(QualType Type) { return Type.getCanonicalType().getAsString(); }

QualType templateArgument(QualType Type, unsigned Number) {
  const auto *Instance = dyn_cast_if_present<ClassTemplateSpecializationDecl>(classOf(Type));
  if (!Instance || Number >= Instance->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Instance->getTemplateArgs()[Number];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType() : QualType();
}

QualType memberType(QualType Type, StringRef Name) {
  const CXXRecordDecl *Class = classOf(Type);
  const auto *Alias =
      Class ? Class->lookup(&Class->getASTContext().Idents.get(Name)).find_first<TypedefNameDecl>()
            : nullptr;
  return Alias ? Alias->getUnderlyingType() : QualType();
}

const CXXMethodDecl *findMethod(QualType Type, DeclarationName Name, unsigned Parameters) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class || !Class->hasDefinition())
    return nullptr;
  for (const NamedDecl *Member : Class->lookup(Name))
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Member);
        Method && Method->getMinRequiredArguments() <= Parameters &&
        Parameters <= Method->getNumParams())
      return Method;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXMethodDecl *BaseMethod = findMethod(Base.getType(), Name, Parameters))
      return BaseMethod;
  return nullptr;
}

Family familyOf(QualType Type) {
  std::string Name = className(Type);
  Family NameFamily = familyByName(Name);
  auto OpaqueUnless = [&](bool IsModelled) { return IsModelled ? NameFamily : Family::Opaque; };
  QualType FirstArgument = templateArgument(Type, 0);
  switch (NameFamily) {
  case Family::Vector:
    return OpaqueUnless(!FirstArgument.isNull() && holdsWords(*classOf(Type), 3) &&
                        !(Name == "std::vector" && FirstArgument->isBooleanType()));
  case Family::String:
    return OpaqueUnless(isChar(FirstArgument) && holdsWords(*classOf(Type), 3));
  case Family::UniquePointer: {
    QualType Pointer = memberType(Type, "pointer");
    return OpaqueUnless(!Pointer.isNull() && Pointer->isPointerType() &&
                        !templateArgument(Type, 1)->isReferenceType());
  }
  case Family::Iterator:
  case Family::Reference:
    return cursorOf(Type) ? NameFamily : Family::None;
  default:
    return NameFamily;
  }
}

std::optional<Cursor> cursorOf(QualType Type) {
  if (Type.isNull())
    return std::nullopt;
  Type = Type.getNonReferenceType();
  if (Type->isPointerType() && !Type->isFunctionPointerType())
    return Cursor{Type->getPointeeType()};
  std::string Name = className(Type);
  if (Family NameFamily = familyByName(Name);
      NameFamily != Family::Iterator && NameFamily != Family::Reference)
    return std::nullopt;
  if (Name == "thrust::pointer")
    return Cursor{templateArgument(Type, 0), sideOfSystem(templateArgument(Type, 1))};
  if (Name == "thrust::reference")
    return cursorOf(templateArgument(Type, 1));
  if (Name == "thrust::device_ptr" || Name == "thrust::device_reference" ||
      Name == "thrust::tagged_reference") {
    const CXXRecordDecl *Class = classOf(Type);
    if (Class->hasDefinition() && Class->getNumBases() == 1)
      return cursorOf(Class->bases_begin()->getType());
    return Cursor{templateArgument(Type, 0), Side::Unknown};
  }
  return cursorOf(templateArgument(Type, 0));
}

bool isText(QualType Type) {
  Type = Type.getNonReferenceType();
  if (Type->isPointerType() || Type->isArrayType())
    return Type->getPointeeOrArrayElementType()->isCharType();
  return familyOf(Type) == Family::String ||
         (className(Type) == "std::basic_string_view" && isChar(templateArgument(Type, 0)));
}

Signature::Signature(const FunctionDecl &Function, ModuleLowering &Unit)
    : Function(Function), Unit(Unit) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (!Method || Method->isStatic()) {
    Name = qualifiedName(Function);
    return;
  }
  Class = Unit.Context.getCanonicalTagType(Method->getParent());
  Owner = familyOf(Class);
  Name = isa<CXXConstructorDecl>(Method)  ? "(constructor)"
         : isa<CXXDestructorDecl>(Method) ? "(destructor)"
         : isa<CXXConversionDecl>(Method) ? "(conversion)"
                                          : Method->getNameAsString();
}

bool Signature::isNamed(StringRef Names) const {
  return llvm::is_contained(llvm::split(Names, '|'), Name);
}

bool Signature::hasShape(StringRef Shapes) const {
  SmallVector<StringRef> Alternatives;
  Shapes.split(Alternatives, '|');
  return llvm::any_of(Alternatives, [&](StringRef Shape) {
    if (Shape.consume_back("*") ? count() < Shape.size() : count() != Shape.size())
      return false;
    return llvm::all_of(llvm::seq<unsigned>(Shape.size()), [&](unsigned Number) {
      return matchesLetter(Shape[Number], parameter(Number));
    });
  });
}

bool Signature::matchesLetter(char Letter, QualType Type) const {
  QualType Value = Type.getNonReferenceType();
  switch (Letter) {
  case 'c':
    return familyOf(Type) == Owner && !Type->isRValueReferenceType();
  case 'm':
    return familyOf(Type) == Owner && Type->isRValueReferenceType() && !Value.isConstQualified();
  case 'a': {
    QualType Allocator = templateArgument(Class, Owner == Family::String ? 2 : 1);
    return !Allocator.isNull() && Unit.Context.hasSameUnqualifiedType(Value, Allocator);
  }
  case 'n':
    return Type->isIntegerType() && !Type->isCharType();
  case 'p':
    return cursorOf(Type).has_value();
  case 't':
    return isText(Type);
  case 'l':
    return className(Type) == "std::initializer_list";
  case 's':
    return familyOf(Type) == Family::Stream;
  case '0':
    return Value->isNullPtrType();
  default:
    return true;
  }
}

} // namespace cudalint::frontend::models
