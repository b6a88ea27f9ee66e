#include "driver/Linkage.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudalint::driver {
namespace {

/// Which functions and globals name which. Its nodes are the module's functions, then its globals.
class UseGraph {
public:
  explicit UseGraph(const ir::Module &Code)
      : Code(Code), Users(Code.Functions.size() + Code.Globals.size()) {
    for (auto [Index, Function] : enumerate(Code.Functions))
      for (const ir::Block &Block : Function.Blocks)
        for (const ir::Instruction &Step : Block.Instructions)
          for (const ir::Operand &Named : Step.Operands)
            addUse(Named, Index);
    for (auto [Index, Global] : enumerate(Code.Globals)) {
      size_t Node = Code.Functions.size() + Index;
      for (const ir::Global::Datum &Initial : Global.Data)
        addUse(Initial.Value, Node);
      if (Global.Constructor != ir::None)
        Users[Global.Constructor].push_back(Node);
    }
  }

  /// The symbols that other units may link to, and that lead to the node. Nothing if they are many.
  std::optional<std::vector<uint64_t>> symbolsLeadingTo(uint32_t Node) const {
    constexpr size_t MostSymbols = 64;
    std::vector<uint64_t> Symbols;
    auto Add = [&](const auto &Entity) {
      if (Entity.Linkage != ir::Function::Internal && Entity.Where)
        Symbols.push_back(xxh3_64bits(Entity.Symbol));
    };
    SetVector<uint32_t> Reached(from_range, Users[Node]);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      uint32_t User = Reached[Next];
      User < Code.Functions.size() ? Add(Code.Functions[User])
                                   : Add(Code.Globals[User - Code.Functions.size()]);
      if (Symbols.size() > MostSymbols)
        return std::nullopt;
      Reached.insert_range(Users[User]);
    }
    sort(Symbols);
    return Symbols;
  }

private:
  void addUse(const ir::Operand &Named, uint32_t User) {
    if (Named.Kind != ir::Operand::Function && Named.Kind != ir::Operand::Global)
      return;
    auto &Known =
        Users[Named.Index + (Named.Kind == ir::Operand::Global ? Code.Functions.size() : 0)];
    if (Known.empty() || Known.back() != User)
      Known.push_back(User);
  }

  const ir::Module &Code;
  std::vector<SmallVector<uint32_t, 2>> Users;
};

/// `Pool` for `gpu::Pool::~Pool`, as a text scan would name it.
std::string unqualified(StringRef Name) { return Name.substr(Name.find_last_of(":~") + 1).str(); }

std::string classOf(const ir::Function &Method) {
  bool HasObject = is_contained(map_range(Method.Params, std::mem_fn(&ir::Parameter::Role)),
                                ir::Parameter::This);
  return HasObject ? unqualified(Method.Name.rsplit("::").first) : "";
}

/// Whether a type can hold CUDA's memory itself, as `float *` and `void *` can. `const char *`
/// is nearly always text.
bool isBufferType(const ir::Type *Ty) {
  const ir::Type *Element = !Ty || Ty->IsReference ? nullptr : Ty->pointee();
  return Element && Element->Kind != ir::Type::Record && Element->Kind != ir::Type::Function &&
         !(Element->IsConst && Element->Canonical == "char");
}

bool isBuffer(const ir::Parameter &Param) {
  return Param.Role != ir::Parameter::Result && isBufferType(Param.Ty);
}

bool mayHandOutBuffer(const ir::Function &Function) {
  return isBufferType(Function.Returns) || any_of(Function.Params, [](const ir::Parameter &Param) {
           return isBufferType(Param.Ty->pointee());
         });
}

} // namespace

void summarizeLinkage(const ir::Module &Lowered, UnitSummary &Summary) {
  UseGraph Uses(Lowered);
  auto Add = [&](const auto &Entity, bool IsDefined, const std::string &Class, uint32_t Node,
                 bool MayAllocate) {
    if (Entity.Linkage == ir::Function::Internal || Entity.Symbol.empty())
      return;
    uint64_t Symbol = xxh3_64bits(Entity.Symbol);
    if (IsDefined)
      return Summary.Symbols.push_back(Symbol);
    Import Needed{Symbol, unqualified(Entity.Name), Class,
                  Entity.Where ? Entity.Where.File->Path.str() : ""};
    std::optional<std::vector<uint64_t>> Users =
        MayAllocate ? std::nullopt : Uses.symbolsLeadingTo(Node);
    Needed.IsAlwaysNeeded = !Users;
    Needed.Users = std::move(Users).value_or(std::vector<uint64_t>());
    Summary.Imports.push_back(std::move(Needed));
  };
  for (auto [Index, Function] : enumerate(Lowered.Functions)) {
    if (Function.Origin != ir::Function::User)
      continue;
    if (Function.Symbol == "main") {
      Summary.HasMain |= Function.isDefined();
      continue;
    }
    Add(Function, Function.isDefined(), classOf(Function), Index, mayHandOutBuffer(Function));
    bool IsExported =
        Function.isDefined() && Function.Linkage != ir::Function::Internal &&
        (Function.Linkage == ir::Function::External || Function.Where.File == Lowered.Main);
    if (IsExported)
      Summary.Exports.push_back(unqualified(Function.Name));
    if (IsExported && any_of(Function.Params, isBuffer))
      Summary.BufferExports.push_back(unqualified(Function.Name));
  }
  for (auto [Index, Global] : enumerate(Lowered.Globals))
    if (Global.Where || Global.IsDefined)
      Add(Global, Global.IsDefined, /*Class=*/"", Lowered.Functions.size() + Index,
          /*MayAllocate=*/false);
  sort(Summary.Exports);
}

} // namespace cudalint::driver
