// Works out the strings that are made only of constants.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::frontend::python {

/// A string that is doubled again and again must not fill the memory.
constexpr size_t MaxTextBytes = 1 << 20;

Value Interpreter::text(const Twine &Contents) {
  std::string Result = Contents.str();
  return Result.size() > MaxTextBytes
             ? Value()
             : Value{.Kind = Value::Text, .Name = Out.module().save(Result)};
}

std::optional<std::string> Interpreter::toString(const Value &V) {
  if (V.is(Value::Text))
    return V.Name.str();
  return V.constant() && V.Ty == Int ? std::optional(itostr(V.IRValue.Value)) : std::nullopt;
}

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, Old);
  return llvm::join(Pieces, New);
}

Value Interpreter::stringLiteral(Node Expr) {
  std::string Prefix = Expr.first().text().lower();
  std::string Result;
  bool IsKnown = true;
  for (Node Child : Expr.children()) {
    if (Child.is("string_content")) {
      std::string Piece = is_contained(Prefix, 'r') ? Child.text().str() : unescape(Child.text());
      Result += is_contained(Prefix, 'f') ? replaced(replaced(Piece, "{{", "{"), "}}", "}") : Piece;
    } else if (Child.is("string", "interpolation")) {
      Value Inner = expression(Child.is("string") ? Child : Child["expression"]);
      std::optional<std::string> Piece = toString(Inner);
      IsKnown &=
          Piece && (Child.is("string") || (Child.children().size() == 1 && !Child.child("=")));
      Result += Piece.value_or("");
    }
  }
  return IsKnown ? text(Result) : Value();
}

Value Interpreter::percentFormat(StringRef Format, const Value &Operands) {
  std::vector<Value> Items =
      Operands.is(Value::Tuple) ? Env[Operands.Id].Items : std::vector{Operands};
  std::string Result;
  for (size_t NextIndex = 0; Format.contains('%');) {
    Result += Format.split('%').first;
    Format = Format.split('%').second;
    if (Format.consume_front("%")) {
      Result += '%';
      continue;
    }
    const Value *Item = NextIndex < Items.size() ? &Items[NextIndex++] : nullptr;
    if (Format.consume_front("(")) {
      Item = Operands.is(Value::Dict) ? lookUp(Operands.Id, Format.split(')').first) : nullptr;
      Format = Format.split(')').second;
    }
    std::optional<std::string> Piece = Item ? toString(*Item) : std::nullopt;
    if (!Piece || Format.empty() || !StringRef("sdi").contains(Format.front()))
      return {};
    Result += *Piece;
    Format = Format.drop_front();
  }
  return text(Result + Format);
}

Value Interpreter::stringMethod(StringRef Text, StringRef Name, const Arguments &Args) {
  if (Name == "encode" || Name == "decode" || (Name == "strip" && !Args.find(0)))
    return text(Name == "strip" ? Text.trim() : Text);
  Value Old = Args.get(0);
  if (Name == "replace" && Args.Positional.size() == 2 && Old.is(Value::Text) &&
      !Old.Name.empty() && Args.get(1).is(Value::Text))
    return text(replaced(Text, Old.Name, Args.get(1).Name));
  if (Name != "format")
    return {};
  std::string Result;
  for (size_t NextIndex = 0; !Text.empty();) {
    bool IsDoubled = Text.starts_with("{{") || Text.starts_with("}}");
    if (IsDoubled || !Text.starts_with("{")) {
      Result += Text.front();
      Text = Text.drop_front(1 + IsDoubled);
      continue;
    }
    auto [Field, Rest] = Text.drop_front().split('}');
    size_t Position = Field.empty() ? NextIndex++ : ByKeyword;
    to_integer(Field, Position);
    std::optional<std::string> Piece = toString(Args.get(Position, Field));
    if (!Piece)
      return {};
    Result += *Piece;
    Text = Rest;
  }
  return text(Result);
}

} // namespace cudalint::frontend::python
