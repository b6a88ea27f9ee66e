#include "frontend/bindings/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::frontend {

StringRef Node::text() const {
  return Owner ? StringRef(Owner->Text).slice(offset(), ts_node_end_byte(Raw)) : "";
}

ir::Range Node::range() const {
  if (!Owner)
    return {};
  TSPoint Begin = ts_node_start_point(Raw);
  TSPoint End = ts_node_end_point(Raw);
  return {{&Owner->File, Begin.row + 1, Begin.column + 1}, End.row + 1, End.column + 1};
}

Node Node::operator[](const char *Field) const {
  return Owner ? Node(ts_node_child_by_field_name(Raw, Field, StringRef(Field).size()), Owner)
               : Node();
}

void Node::forEachChild(function_ref<void(Node, const char *)> Visit) const {
  if (!Owner)
    return;
  TSTreeCursor Cursor = ts_tree_cursor_new(Raw);
  for (bool More = ts_tree_cursor_goto_first_child(&Cursor); More;
       More = ts_tree_cursor_goto_next_sibling(&Cursor))
    Visit({ts_tree_cursor_current_node(&Cursor), Owner},
          ts_tree_cursor_current_field_name(&Cursor));
  ts_tree_cursor_delete(&Cursor);
}

std::vector<Node> Node::all(StringRef Field) const {
  std::vector<Node> Result;
  forEachChild([&](Node Child, const char *Name) {
    if (Name && Field == Name)
      Result.push_back(Child);
  });
  return Result;
}

std::vector<Node> Node::children() const {
  std::vector<Node> Result;
  forEachChild([&](Node Child, const char *) {
    if (ts_node_is_named(Child.Raw) && (!ts_node_is_extra(Child.Raw) || Child.is("ERROR")))
      Result.push_back(Child);
  });
  return Result;
}

Node Node::first() const {
  std::vector<Node> All = children();
  return All.empty() ? Node() : All.front();
}

Node Node::child(StringRef Kind) const {
  Node Result;
  forEachChild([&](Node Child, const char *) {
    if (!Result && Child.kind() == Kind)
      Result = Child;
  });
  return Result;
}

void Node::walk(function_ref<bool(Node)> Visit) const {
  for (SmallVector<Node> Pending{*this}; !Pending.empty();)
    if (Node Current = Pending.pop_back_val(); Current && Visit(Current)) {
      size_t First = Pending.size();
      Current.forEachChild([&](Node Child, const char *) { Pending.push_back(Child); });
      std::reverse(Pending.begin() + First, Pending.end());
    }
}

SyntaxTree::SyntaxTree(const TSLanguage *Grammar, std::string Source, const ir::SourceFile &File)
    : Text(std::move(Source)), File(File) {
  TSParser *Parser = ts_parser_new();
  ts_parser_set_language(Parser, Grammar);
  Tree = ts_parser_parse_string(Parser, nullptr, Text.data(), Text.size());
  ts_parser_delete(Parser);
}

std::string SyntaxTree::problem() const {
  // Descend through the first node that contains an error, down to the error or missing token.
  Node ErrorNode;
  root().walk([&](Node N) {
    bool IsWithin = !ErrorNode || (!ErrorNode.is("ERROR") &&
                                   N.offset() <= ErrorNode.offset() + ErrorNode.text().size());
    if (IsWithin && N.hasError())
      ErrorNode = N;
    return IsWithin && N.hasError();
  });
  return ErrorNode ? "has a syntax error at line " + utostr(ErrorNode.location().Line) : "";
}

void forEachWord(StringRef Text, function_ref<void(StringRef)> Visit) {
  auto IsInWord = [](char C) { return isAlnum(C) || C == '_'; };
  while (!(Text = Text.drop_until(IsInWord)).empty()) {
    Visit(Text.take_while(IsInWord));
    Text = Text.drop_while(IsInWord);
  }
}

std::string unescape(StringRef Literal) {
  constexpr StringLiteral Letters = "ntr0\\'\"";
  constexpr char Meanings[] = {'\n', '\t', '\r', '\0', '\\', '\'', '"'};
  std::string Text;
  for (size_t Pos = 0; Pos < Literal.size(); ++Pos) {
    StringRef Escape = Literal[Pos] == '\\' ? Literal.substr(Pos + 1) : "";
    if (Escape.starts_with("\n") || Escape.starts_with("\r\n"))
      Pos += Escape.find('\n') + 1;
    else if (!Escape.empty() && Letters.contains(Escape[0]))
      Text += Meanings[Letters.find(Literal[++Pos])];
    else
      Text += Literal[Pos];
  }
  return Text;
}

} // namespace cudalint::frontend
