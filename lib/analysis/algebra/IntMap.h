// A persistent map from integers. Copying is O(1), and comparing two copies takes time proportional
// to their differences. llvm::ImmutableMap can neither change an unshared entry in place nor free a
// version.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

namespace cudalint::analysis {

/// A Patricia tree whose nodes are copied when a shared one is written to.
template <typename Mapped> class IntMap {
public:
  IntMap() = default;
  IntMap(const IntMap &Other) : Root(retain(Other.Root)) {}
  IntMap(IntMap &&Other) noexcept : Root(std::exchange(Other.Root, nullptr)) {}
  IntMap &operator=(IntMap Other) noexcept {
    std::swap(Root, Other.Root);
    return *this;
  }
  ~IntMap() { release(Root); }

  bool empty() const { return !Root; }

  const Mapped *find(uint32_t Key) const {
    const Node *N = Root;
    while (N && N->Bit)
      N = child(N, Key);
    return N && N->Prefix == Key ? &static_cast<const Leaf *>(N)->Value : nullptr;
  }

  /// The entry for Key, created by MakeValue if there is none. It stays valid until it is erased or
  /// the map is copied.
  template <typename Factory> Mapped &edit(uint32_t Key, Factory MakeValue) {
    Node **Slot = &Root;
    for (; *Slot && covers(*Slot, Key); Slot = &child(*Slot, Key)) {
      unshare(*Slot);
      if (!(*Slot)->Bit)
        return static_cast<Leaf *>(*Slot)->Value;
    }
    auto *Added = new Leaf{{1, Key, 0}, MakeValue()};
    *Slot = *Slot ? link(*Slot, Added) : Added;
    return Added->Value;
  }
  Mapped &operator[](uint32_t Key) {
    return edit(Key, [] { return Mapped(); });
  }

  void erase(uint32_t Key) {
    if (!find(Key))
      return;
    Node **Slot = &Root;
    for (; (*Slot)->Bit && child(*Slot, Key)->Bit; Slot = &child(*Slot, Key))
      unshare(*Slot);
    Node *Old = *Slot;
    *Slot = Old->Bit ? retain(child(Old, ~Key)) : nullptr;
    release(Old);
  }

  /// Calls Visit(Key, Value) in order of key.
  template <typename Visitor> void forEach(Visitor Visit) const {
    auto Adapter = [&](uint32_t Key, const Mapped *Value, const Mapped *) { Visit(Key, *Value); };
    differences(Root, nullptr, Adapter);
  }

  /// Calls Visit(Key, Mine, Theirs) for each entry that the maps do not share; null is absent.
  template <typename Visitor> void forEachDifference(const IntMap &Other, Visitor Visit) const {
    differences(Root, Other.Root, Visit);
  }

private:
  struct Node {
    uint32_t References;
    /// The key of a leaf, or what the keys under a branch have in common above Bit.
    uint32_t Prefix;
    /// The bit that a branch tests; 0 in a leaf.
    uint32_t Bit;
  };
  struct Branch : Node {
    Node *Children[2];
  };
  struct Leaf : Node {
    Mapped Value;
  };

  static uint32_t above(uint32_t Key, uint32_t Bit) { return Bit ? Key & ~(Bit | (Bit - 1)) : Key; }
  static bool covers(const Node *N, uint32_t Key) { return above(Key, N->Bit) == N->Prefix; }
  static Node *&child(Node *N, uint32_t Key) {
    return static_cast<Branch *>(N)->Children[(Key & N->Bit) != 0];
  }
  static const Node *child(const Node *N, uint32_t Key) {
    return static_cast<const Branch *>(N)->Children[(Key & N->Bit) != 0];
  }

  static Node *retain(Node *N) {
    if (N)
      ++N->References;
    return N;
  }
  static void release(Node *N) {
    if (!N || --N->References)
      return;
    if (!N->Bit) {
      delete static_cast<Leaf *>(N);
      return;
    }
    release(child(N, 0));
    release(child(N, ~0U));
    delete static_cast<Branch *>(N);
  }
  static void unshare(Node *&N) {
    if (N->References == 1)
      return;
    --N->References;
    Node Header{1, N->Prefix, N->Bit};
    if (N->Bit)
      N = new Branch{Header, {retain(child(N, 0)), retain(child(N, ~0U))}};
    else
      N = new Leaf{Header, static_cast<Leaf *>(N)->Value};
  }
  static Node *link(Node *A, Node *B) {
    uint32_t Bit = std::bit_floor(A->Prefix ^ B->Prefix);
    if (A->Prefix & Bit)
      std::swap(A, B);
    return new Branch{{1, above(A->Prefix, Bit), Bit}, {A, B}};
  }

  template <typename Visitor>
  static void differences(const Node *A, const Node *B, Visitor &Visit) {
    if (A == B)
      return;
    const Node *Top = !B || (A && A->Bit >= B->Bit) ? A : B;
    if (A && B && !covers(Top, (Top == A ? B : A)->Prefix)) {
      differences(A, nullptr, Visit);
      differences(nullptr, B, Visit);
      return;
    }
    if (!Top->Bit) {
      auto ValueOf = [](const Node *N) {
        return N ? &static_cast<const Leaf *>(N)->Value : nullptr;
      };
      Visit(Top->Prefix, ValueOf(A), ValueOf(B));
      return;
    }
    for (uint32_t Side : {0U, Top->Bit}) {
      auto Half = [&](const Node *N) -> const Node * {
        if (N && N->Bit == Top->Bit)
          return child(N, Side);
        return N && (N->Prefix & Top->Bit) == Side ? N : nullptr;
      };
      differences(Half(A), Half(B), Visit);
    }
  }

  Node *Root = nullptr;
};

} // namespace cudalint::analysis
