// Solves which places each pointer may lead to, whatever the order of the assignments (Andersen's
// inclusion analysis).
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <deque>

namespace cudalint::analysis {

class PointerGraph {
public:
  /// A set of pointers: those that a register, or the contents of a place, may be.
  using Node = uint32_t;
  /// Anything with an address. All of its bytes are one node.
  using Place = uint32_t;

  /// Where pointers of unknown origin lead. It holds only such pointers.
  static constexpr Place Anywhere = 0;
  /// A pointer of unknown origin.
  static constexpr Node UnknownPointer = 0;
  /// What unknown code gets hold of. It may store anything in the places that these lead to.
  static constexpr Node UnknownCode = 1;

  struct Target {
    Place Where : 31;
    /// It may point past the start of the place.
    Place IsInterior : 1;

    bool operator==(const Target &) const = default;
  };

  PointerGraph();

  Node addNode();
  Place addPlace();
  size_t size() const { return Nodes.size(); }
  Node addressOf(Place Where);
  Node contentOf(Place Where) const { return Places[Where].Content; }

  /// `To = From`; with `Moves`, plus some offset.
  void assign(Node To, Node From, bool Moves = false);
  /// `To = *Address`
  void load(Node To, Node Address);
  /// `*Address = From`
  void store(Node Address, Node From);
  /// Draws the consequences of all that was added so far. More may be added afterwards.
  void solve();

  llvm::ArrayRef<Target> targets(Node Pointer) const { return Nodes[Pointer].Targets; }
  bool hasEscaped(Place Where) const { return Places[Where].HasEscaped; }
  /// Whether arithmetic was done on a pointer to it.
  bool isIndexed(Place Where) const { return Places[Where].IsIndexed; }

private:
  struct Edge {
    enum Kinds : uint8_t { Assigns, Moves, Loads, Stores };

    Kinds Kind;
    Node Other;
  };
  struct NodeFacts {
    llvm::SmallVector<Target, 2> Targets;
    llvm::SmallVector<Edge, 1> Edges;
    /// So many of the targets have been sent along so many of the edges.
    uint32_t SentTargets = 0;
    uint32_t SentEdges = 0;
    bool IsQueued = false;
  };
  struct PlaceFacts {
    Node Content;
    /// Made on first use.
    Node Address = UnknownPointer;
    bool HasEscaped = false;
    bool IsIndexed = false;
  };

  void addEdge(Node From, Edge Added);
  void addTarget(Node To, Target Added);
  void escape(Place Where);
  void send(Target Sent, Edge Along);
  void enqueue(Node Changed);

  std::deque<NodeFacts> Nodes;
  std::deque<PlaceFacts> Places;
  std::deque<Node> Queue;
};

} // namespace cudalint::analysis
