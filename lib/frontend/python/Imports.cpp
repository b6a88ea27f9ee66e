// Follows imports to the tree's modules and to the bindings.
#include "frontend/python/Interpreter.h"
#include "frontend/python/Scan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudalint::frontend::python {

/// Deeper modules are read only for a name that the main file wants.
constexpr unsigned MaxImportDepth = 3;
/// A module this short does little but re-export names, perhaps under other names.
constexpr size_t MaxShimBytes = 2048;

bool isBindingImport(const Value &Imported) {
  static constexpr StringLiteral Paths[] = {
      "cupy",          "cupy.RawKernel",  "cupy.RawModule",  "pycuda",
      "pycuda.driver", "pycuda.gpuarray", "pycuda.compiler", "pycuda.compiler.SourceModule"};
  return Imported.is(Value::Path) && is_contained(Paths, Imported.Name);
}

/// Those of the names that `from Library import *` binds which bear on a launch.
static SmallVector<StringRef> starNames(StringRef Library) {
  SmallVector<StringRef> Names;
  if (Library == "cupy" || Library == "numpy")
    SplitString("array asarray ascontiguousarray asfortranarray empty zeros ones full arange "
                "linspace empty_like zeros_like ones_like random dtype float16 float32 float64 "
                "complex64 complex128 int16 int32 int64 uint8 uint16 uint32 uint64",
                Names);
  if (Library == "cupy")
    append_values(Names, "RawKernel", "RawModule", "asnumpy");
  if (Library == "pycuda.compiler")
    Names.push_back("SourceModule");
  if (Library == "pycuda.driver")
    SplitString("In Out InOut init mem_alloc mem_alloc_like to_device memcpy_htod memcpy_dtoh "
                "memcpy_dtod module_from_file",
                Names);
  return Names;
}

void Interpreter::addWantedNames(StringRef Text) {
  forEachWord(Text, [&](StringRef Word) { WantedNames.insert(Word); });
}

void Interpreter::import(Node Stmt) {
  auto DottedName = [](Node Item) { return (Item["name"] ? Item["name"] : Item).text(); };
  auto BoundName = [&](Node Item) {
    return Item["alias"] ? Item["alias"].text() : DottedName(Item).split('.').first;
  };
  std::vector<Node> Items = Stmt.all("name");
  bool IsStar = static_cast<bool>(Stmt.child("wildcard_import"));
  bool IsWanted = IsStar;
  for (Node Item : Items)
    if (WantedNames.contains(BoundName(Item))) {
      IsWanted = true;
      addWantedNames(Item.text());
    }
  SaveAndRestore SavedWanted(IsImportWanted, IsWanted);

  Node From = Stmt["module_name"];
  Value Source = From ? importModule(From.text(), Stmt) : Value();
  if (IsStar)
    importStar(Source);
  for (Node Item : Items) {
    StringRef Dotted = DottedName(Item);
    if (!From) {
      bind(BoundName(Item),
           Item["alias"] ? importModule(Dotted, Stmt) : importPackage(Dotted, Stmt));
    } else if (Source.is(Value::Module) && lookUp(Source.Id, Dotted)) {
      bind(BoundName(Item), Value(*lookUp(Source.Id, Dotted)));
    } else {
      StringRef Dot = From.text().ends_with(".") ? "" : ".";
      bind(BoundName(Item), importModule(text(From.text() + Dot + Dotted).Name, Stmt));
    }
  }
}

void Interpreter::importStar(const Value &Source) {
  if (Source.is(Value::Path))
    for (StringRef Name : starNames(Source.Name))
      bind(Name, attribute(Source, Name, {}));
  if (!Source.is(Value::Module))
    return;
  const Value *All = lookUp(Source.Id, "__all__");
  std::optional<std::vector<Value>> Exported = All ? itemsOf(*All) : std::nullopt;
  for (const auto &[Name, Member] : std::map(Env[Source.Id].Names))
    if (Exported ? is_contained(map_range(*Exported, std::mem_fn(&Value::Name)), Name)
                 : !Name.starts_with("_"))
      bind(Name, Member);
}

/// `import a.b.c` gives `a`, through whose attributes the rest is reached.
Value Interpreter::importPackage(StringRef Dotted, Node Origin) {
  Value Inner = importModule(Dotted, Origin);
  while (Dotted.contains('.')) {
    auto [Parent, Name] = Dotted.rsplit('.');
    Value Outer = importModule(Parent, Origin);
    if (Inner.is(Value::Module)) {
      // A folder with no `__init__.py` is a package too.
      if (!Outer.is(Value::Module)) {
        Value &Namespace = Modules[Parent];
        if (!Env.has(Namespace.Id))
          Namespace = {.Kind = Value::Module, .Id = newScope({})};
        Outer = Namespace;
      }
      Env.edit(Outer.Id).Names.try_emplace(Name, Inner);
    }
    Inner = Outer;
    Dotted = Parent;
  }
  return Inner;
}

std::optional<Value> Interpreter::importByCall(StringRef Path, const Arguments &Args) {
  Value Name = Args.get(0, Path == "pytest.importorskip" ? "modname" : "name");
  // It gives NumPy only for arrays on the host, which no kernel takes.
  if (Path == "cupy.get_array_module" && !(Name.ArrayInfo && Name.ArrayInfo->Space == Array::Host))
    return Value{.Kind = Value::Path, .Name = "cupy"};
  if (!isImporter(Path.rsplit('.').second) || !Name.is(Value::Text) || !Args.Call.Expr)
    return std::nullopt;
  SaveAndRestore SavedWanted(IsImportWanted, true);
  if (Path.ends_with(".__import__")) {
    std::optional<bool> HasNames = truthOf(Args.find(3, "fromlist").value_or(Value{Value::None}));
    if (HasNames != true)
      return HasNames ? std::optional(importPackage(Name.Name, Args.Call.Expr)) : std::nullopt;
  }
  // A `package` argument that is not a literal is assumed to be `__package__`.
  if (Value Package = Args.get(1, "package");
      Name.Name.starts_with(".") && Package.is(Value::Text) && Package.Syntax.is("string"))
    Name = text(Package.Name + Name.Name);
  return importModule(Name.Name, Args.Call.Expr);
}

Value Interpreter::importModule(StringRef Dotted, Node Origin) {
  StringRef Package = Dotted.split('.').first;
  bool IsLibrary = is_contained({"cupy", "cupyx", "pycuda", "numpy"}, Package);
  std::optional<Value> UserModule = IsLibrary ? std::nullopt : loadModule(Dotted, Origin);
  // `pycuda.autoinit` makes a context on this thread, and any code that we do not read may, such as
  // the `__init__.py` above a module.
  bool MayMakeContext = UserModule            ? !Package.empty() && Package != Dotted
                        : Package == "pycuda" ? Dotted.contains(".auto")
                                              : !isHarmless(Dotted);
  if (MayMakeContext)
    Body->perform("builtin::may_wait");
  return UserModule.value_or(
      Value{.Kind = Package.empty() ? Value::Unknown : Value::Path, .Name = Dotted});
}

std::optional<std::string> Interpreter::findModule(StringRef Dotted, StringRef From) const {
  std::string Relative = Dotted.ltrim('.').str();
  std::ranges::replace(Relative, '.', '/');
  StringRef Folder = parent_path(From);
  size_t Dots = Dotted.size() - Relative.size();
  for (size_t Up = 1; Up < Dots; ++Up)
    Folder = parent_path(Folder);
  auto InitOf = [&](StringRef Package) -> std::optional<std::string> {
    std::string Path = (Package + "/__init__.py").str();
    std::string Suffix = (sys::path::filename(Package) + "/__init__.py").str();
    return is_contained(Out.Request.Find(Suffix, From), Path) ? std::optional(Path) : std::nullopt;
  };
  if (Relative.empty())
    return Dots ? InitOf(Folder) : std::nullopt;

  std::vector<std::string> OnSearchPath;
  for (StringRef Ending : {".py", "/__init__.py"}) {
    std::string Suffix = Relative + Ending.str();
    for (const std::string &Path : Out.Request.Find(Suffix, From)) {
      // A package's name is known in all the folders below the one that holds it.
      StringRef Root = StringRef(Path).drop_back(Suffix.size() + 1);
      bool IsPackage = !Dots && (Ending != ".py" || Dotted.contains('.'));
      if (Root == Folder || (IsPackage && From.starts_with((Root + "/").str())))
        return Path;
      // Tests and scripts put a folder above theirs on the search path, or one such as `src` in it.
      bool IsNearby = From.starts_with((parent_path(Root) + "/").str());
      if (!Dots && IsNearby && !isHarmless(Dotted) && !InitOf(Root))
        OnSearchPath.push_back(Path);
    }
  }
  return OnSearchPath.size() == 1 ? std::optional(OnSearchPath.front()) : std::nullopt;
}

std::optional<Value> Interpreter::loadModule(StringRef Dotted, Node Origin) {
  std::optional<std::string> Path = findModule(Dotted, Origin.location().File->Path);
  if (!Path)
    return std::nullopt;
  if (Modules.contains(*Path) && Env.has(Modules[*Path].Id))
    return Modules[*Path];
  const SyntaxTree *Syntax =
      IsImportWanted || ImportDepth < MaxImportDepth ? Out.parse(*Path, IsImportWanted) : nullptr;
  if (!Syntax)
    return std::nullopt;
  if (IsImportWanted && Syntax->Text.size() <= MaxShimBytes)
    addWantedNames(Syntax->Text);

  SaveAndRestore SavedDepth(ImportDepth, ImportDepth + 1);
  // A `try` around an import tests whether the module is there, and probes for none of its kernels.
  SaveAndRestore SavedInShortTry(IsInShortTry, false);
  Value Loaded = Modules[*Path] = {.Kind = Value::Module,
                                   .Id = newScope({.Names = {{"__name__", text(Dotted)}}})};
  ir::Operand Code =
      lowerFunction("<module>", Syntax->root(), Loaded.Id, [&] { statement(Syntax->root()); });
  Body->invoke(Code, Out.Void, {}, {Origin});
  return Loaded;
}

/// Tracks calls such as `xp.RawKernel(...)`, so that one which we cannot trace to a binding is
/// reported as unchecked.
void Interpreter::noteKernelBuilder(Node Function, const Value &Callee) {
  if (Function.location().File != Out.module().Main)
    return;
  StringRef Name = Callee.is(Value::Path)     ? Callee.Name.rsplit('.').second
                   : Function.is("attribute") ? Function["attribute"].text()
                                              : Function.text();
  if (!isKernelBuilder(Name))
    return;
  bool IsFollowed =
      Callee.is(Value::Function, Value::Class) ||
      (Callee.is(Value::Path) && is_contained({"cupy", "pycuda"}, Callee.Name.split('.').first));
  auto [Entry, IsNew] = UntracedBuilders.try_emplace(Function.offset());
  if (IsFollowed)
    Entry->second = {};
  else if (IsNew && buildsKernels(Name, Out.parse(Out.Request.Path)->Text))
    Entry->second = Function;
}

std::string Interpreter::untracedBuilderProblem() const {
  for (Node Function : make_second_range(UntracedBuilders))
    if (Function)
      return formatv("'{0}' at line {1} cannot be followed to an import of CuPy or PyCUDA, so its "
                     "kernels are not checked",
                     (Function.text().contains('\n') ? Function["attribute"] : Function).text(),
                     Function.location().Line);
  return "";
}

} // namespace cudalint::frontend::python
