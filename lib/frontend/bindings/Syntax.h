// tree-sitter's syntax trees, with source locations in the IR's form.
#pragma once

#include "ir/Source.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <string>
#include <tree_sitter/api.h>

namespace cudalint::frontend {

class SyntaxTree;

/// A syntax node, possibly null. Every query on a null node gives an empty result, so a chain such
/// as `Call["function"]["object"].text()` is safe even where the code did not parse.
class Node {
public:
  Node() = default;
  Node(TSNode Raw, const SyntaxTree *Tree)
      : Raw(Raw), Owner(ts_node_is_null(Raw) ? nullptr : Tree) {}

  explicit operator bool() const { return Owner != nullptr; }
  bool operator==(const Node &Other) const { return id() == Other.id(); }
  const void *id() const { return Owner ? Raw.id : nullptr; }

  /// The grammar's name for it; a token's is its text.
  llvm::StringRef kind() const { return Owner ? ts_node_type(Raw) : ""; }
  template <typename... Kinds> bool is(Kinds... Candidates) const {
    return ((kind() == Candidates) || ...);
  }
  llvm::StringRef text() const;
  uint32_t offset() const { return Owner ? ts_node_start_byte(Raw) : 0; }
  ir::Location location() const { return range().Begin; }
  ir::Range range() const;
  bool hasError() const { return Owner && ts_node_has_error(Raw); }

  /// The child that the grammar gives this name, or all of them.
  Node operator[](const char *Field) const;
  std::vector<Node> all(llvm::StringRef Field) const;
  /// The named children, which excludes tokens and comments.
  std::vector<Node> children() const;
  Node first() const;
  /// The first child of a kind, which may be a token.
  Node child(llvm::StringRef Kind) const;
  /// Visits this node and its descendants in source order. If `Visit` returns false, that node's
  /// descendants are skipped.
  void walk(llvm::function_ref<bool(Node)> Visit) const;

private:
  void forEachChild(llvm::function_ref<void(Node, const char *Field)> Visit) const;

  TSNode Raw{};
  const SyntaxTree *Owner = nullptr;
};

class SyntaxTree {
public:
  SyntaxTree(const TSLanguage *Grammar, std::string Source, const ir::SourceFile &File);
  SyntaxTree(const SyntaxTree &) = delete;
  SyntaxTree &operator=(const SyntaxTree &) = delete;
  ~SyntaxTree() { ts_tree_delete(Tree); }

  Node root() const { return {ts_tree_root_node(Tree), this}; }
  /// Says where the first syntax error is; empty if there is none.
  std::string problem() const;

  const std::string Text;
  const ir::SourceFile &File;

private:
  TSTree *Tree = nullptr;
};

/// Visits every word of a text, including those in comments and strings.
void forEachWord(llvm::StringRef Text, llvm::function_ref<void(llvm::StringRef)> Visit);
/// Decodes the backslash escapes that Java's and Python's string literals share.
std::string unescape(llvm::StringRef Literal);

} // namespace cudalint::frontend
