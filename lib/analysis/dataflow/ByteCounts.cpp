#include "analysis/dataflow/ByteCounts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::analysis {
namespace {

constexpr unsigned MaxDepth = 6;

/// An argument's text as a product.
struct Product {
  explicit Product(StringRef Text) {
    std::string Packed;
    copy_if(Text, std::back_inserter(Packed), std::not_fn(isSpace));
    add(Packed);
    sort(Factors);
  }

  /// The factors other than a `sizeof`.
  SmallVector<std::string, 4> Factors;
  SmallVector<std::string, 1> Sizes;

private:
  void add(StringRef Text) {
    SmallVector<size_t> Stars;
    bool IsEnclosed = Text.starts_with("(");
    bool IsSum = false;
    int Depth = 0;
    for (auto [Index, Each] : enumerate(Text)) {
      Depth += StringRef("([").contains(Each) - StringRef(")]").contains(Each);
      IsEnclosed &= Depth > 0 || Index + 1 == Text.size();
      IsSum |= Depth == 0 && StringRef("+-/%?").contains(Each) && Text.substr(Index, 2) != "->";
      if (Depth == 0 && Each == '*' && Index > 0)
        Stars.push_back(Index);
    }
    if (IsEnclosed)
      return add(Text.drop_front().drop_back());
    if (!IsSum && !Stars.empty()) {
      add(Text.take_front(Stars.front()));
      return add(Text.drop_front(Stars.front() + 1));
    }
    if (!IsSum && Text.starts_with("sizeof("))
      Sizes.emplace_back(Text);
    else
      Factors.emplace_back(Text);
  }
};

using Twin = ByteCounts::Twin;

/// `x` for `(void **)&x`.
StringRef bufferName(const ir::Argument &Buffer) {
  StringRef Text = Buffer.Text;
  return Text.contains('&') ? Text.rsplit('&').second.rtrim(") ").ltrim() : Text;
}

bool mayHoldSize(const Flow &Shape, const ir::Operand &Value, unsigned Depth) {
  const ir::Instruction *Step = Shape.definition(Value);
  if (!Step || Depth == MaxDepth)
    return Value.SizeOf || Step;
  auto Holds = [&](const ir::Operand &Part) { return mayHoldSize(Shape, Part, Depth + 1); };
  if (Step->Code == ir::Opcode::Load && Step->Operands[0].Kind == ir::Operand::Local) {
    ArrayRef<Point> Stores = Shape.local(Step->Operands[0].Index).Stores;
    // What the name means may change from one store to the next.
    return any_of(Stores, [&](Point Store) {
      ArrayRef<ir::Operand> Given = Shape.at(Store).Operands;
      return Given.size() > 1 && (Holds(Given[1]) || (Stores.size() > 2 && Store != Stores[0]));
    });
  }
  return Step->Code == ir::Opcode::Compute && any_of(Step->Operands, Holds);
}

/// A buffer of a call, and what it is a buffer of.
struct Buffer {
  const ir::Argument *Written;
  const ir::Type *Element;

  bool holdsBytes() const { return Element && Element->Size == 1; }
  /// The size of an element may be written as a number.
  bool isSizedIn(const Product &Count) const {
    return Element && is_contained(Count.Factors, utostr(Element->Size));
  }
  bool isScaledBy(const Twin &Other) const {
    if (Element && Element->Size > 1)
      return true;
    std::string Name = Element ? Element->Name.str() : "";
    erase(Name, ' ');
    return Other.Scale == "sizeof(" + Name + ")" ||
           any_of(drop_begin(Other.Call->Arguments), [&](const ir::Argument &Each) {
             return !Each.Text.empty() && bufferName(Each) == bufferName(*Written);
           });
  }
};

/// By the position of each count of bytes, the buffers that it measures.
SmallDenseMap<unsigned, SmallVector<Buffer, 2>> buffersOf(const api::Entry &Entry,
                                                          const ir::CallSite &Call) {
  SmallDenseMap<unsigned, SmallVector<Buffer, 2>> Found;
  auto Add = [&](const api::Expression &Bytes, size_t Position, unsigned Levels) {
    if (Bytes.Kind != api::Expression::Parameter || Position + 1 >= Call.Arguments.size() ||
        static_cast<size_t>(Bytes.Value) + 1 >= Call.Arguments.size())
      return;
    const ir::Argument &Given = Call.Arguments[Position + 1];
    for (const ir::Type *Ty : {Given.Written, Given.Uncast}) {
      for (unsigned Level = 0; Ty && Level < Levels; ++Level)
        Ty = Ty->Element;
      Found[Bytes.Value].push_back({&Given, Ty});
    }
  };
  for (const api::Lifetime &Each : Entry.Lifetimes)
    if (Each.Position != api::ResultPosition)
      Add(Each.Bytes, Each.Position, 2);
  for (const api::Operand &Each : Entry.Operands)
    if (Each.InBytes && Each.Shape == api::Operand::Linear && !Each.IsWorkspace)
      Add(Each.Rows, Each.Position, 1);
  return Found;
}

bool haveSameParameters(const ir::Function &First, const ir::Function &Second) {
  return std::ranges::equal(First.Params, Second.Params,
                            [](const ir::Parameter &A, const ir::Parameter &B) {
                              return A.Name == B.Name && A.Ty->Canonical == B.Ty->Canonical;
                            });
}

/// Whether the names in a count mean in another function what they do in this one: the members of
/// one class, or the parameters of one signature where no caller tells what they are.
bool meansTheSame(StringRef Count, const Routine &In, const Routine &Other) {
  if (&In == &Other)
    return true;
  if (In.Code.Name.substr(0, In.Code.Name.rfind(':') + 1) !=
      Other.Code.Name.substr(0, Other.Code.Name.rfind(':') + 1))
    return false;
  bool SharesParameters = In.References.empty() && haveSameParameters(In.Code, Other.Code);
  auto IsInName = [](char Each) { return isAlnum(Each) || Each == '_'; };
  for (; !(Count = Count.drop_until(IsInName)).empty(); Count = Count.drop_while(IsInName))
    for (const ir::Function *Code : {&In.Code, &Other.Code})
      if (any_of(drop_begin(Code->Locals, SharesParameters ? Code->Params.size() : 0),
                 [&](const ir::Local &Each) { return Each.Name == Count.take_while(IsInName); }))
        return false;
  return true;
}

bool scalesByOne(const Twin &Other) {
  return is_contained(
      {"sizeof(char)", "sizeof(unsignedchar)", "sizeof(uint8_t)", "sizeof(int8_t)", "sizeof(bool)"},
      StringRef(Other.Scale));
}

} // namespace

ByteCounts::ByteCounts(const Unit &Home) {
  constexpr size_t MaxTwinsInFunction = 32;
  auto IsNumber = [](StringRef Factor) { return Factor.empty() || isDigit(Factor.front()); };
  for (const Routine &In : Home.Routines) {
    if (!In.Code.isDefined() || In.Original != &In || !In.isUsers() || !In.May.UsesCuda)
      continue;
    In.flow().forEach([&](Point, const ir::Instruction &Step) {
      for (const ir::Argument &Each :
           Step.Site ? ArrayRef(Step.Site->Arguments) : ArrayRef<ir::Argument>()) {
        if (!Each.Text.contains("sizeof"))
          continue;
        Product Parts(Each.Text);
        if (Parts.Sizes.size() != 1 || all_of(Parts.Factors, IsNumber))
          continue;
        auto &Alike = Twins[join(Parts.Factors, "*")];
        if (Alike.size() < MaxTwinsInFunction || Alike[Alike.size() - MaxTwinsInFunction].In != &In)
          Alike.push_back({&In, Step.Site, &Each, Parts.Sizes.front()});
      }
    });
  }
}

std::vector<UnscaledCount> ByteCounts::findUnscaled(const Routine &In) const {
  std::vector<UnscaledCount> Found;
  if (Twins.empty())
    return Found;
  In.flow().forEach([&](Point, const ir::Instruction &Step) {
    const Routine *Callee = Step.Code == ir::Opcode::Call ? In.callee(Step) : nullptr;
    if (!Callee || !Callee->Library || !Callee->Entry)
      return;
    for (const auto &[Position, Buffers] : buffersOf(*Callee->Entry, *Step.Site)) {
      StringRef Text = Step.Site->Arguments[Position + 1].Text;
      auto Alike = Twins.find(Text.contains("sizeof") ? "" : join(Product(Text).Factors, "*"));
      if (Alike == Twins.end() ||
          any_of(Buffers,
                 [&](const Buffer &Each) {
                   return Each.holdsBytes() || Each.isSizedIn(Product(Text));
                 }) ||
          mayHoldSize(In.flow(), Step.Operands[Position + 1], 0))
        continue;
      const Twin *Other = find_if(Alike->second, [&](const Twin &Each) {
        return !scalesByOne(Each) && meansTheSame(Text, In, *Each.In) &&
               any_of(Buffers, [&](const Buffer &Used) { return Used.isScaledBy(Each); });
      });
      if (Other != Alike->second.end())
        Found.push_back({&Step, Position, Other->Count});
    }
  });
  return Found;
}

} // namespace cudalint::analysis
