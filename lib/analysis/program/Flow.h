// The shape of one function: its loops, and where its registers and locals are used.
#pragma once

#include "ir/Module.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"

#include <memory>

namespace cudalint::analysis {

/// An instruction's place in its function.
struct Point {
  uint32_t Block = 0;
  uint32_t Index = 0;

  bool operator==(const Point &) const = default;
};

class Flow {
public:
  explicit Flow(const ir::Function &Code);

  struct Loop {
    /// The header of the loop around it, or None.
    uint32_t Outer = ir::None;
    /// In the order to run them. An inner loop is listed by its header alone.
    std::vector<uint32_t> Body;
    /// The locals that begin a new life on each pass.
    std::vector<uint32_t> Locals;
  };

  const ir::Instruction &at(Point Where) const {
    return Code.Blocks[Where.Block].Instructions[Where.Index];
  }
  llvm::ArrayRef<uint32_t> successors(uint32_t Block) const { return Blocks[Block].Successors; }
  llvm::ArrayRef<uint32_t> predecessors(uint32_t Block) const { return Blocks[Block].Predecessors; }
  /// The blocks that can be reached, each before those that it leads to, back edges aside.
  llvm::ArrayRef<uint32_t> order() const { return Order; }
  uint32_t rank(uint32_t Block) const { return Blocks[Block].Rank; }
  /// The whole function, as the body of a loop.
  llvm::ArrayRef<uint32_t> outermost() const { return Outermost; }
  const Loop *loopAt(uint32_t Header) const { return Blocks[Header].Headed.get(); }
  /// The header of the innermost loop that has the block, or None.
  uint32_t loopAround(uint32_t Block) const { return Blocks[Block].Innermost; }
  bool isInLoop(uint32_t Block, uint32_t Header) const;

  /// The instruction that computes an operand, or null if it is no register.
  const ir::Instruction *definition(const ir::Operand &Value) const;
  llvm::ArrayRef<Point> users(uint32_t Register) const { return Registers[Register].Users; }
  bool outlivesBlock(uint32_t Register) const { return Outliving[Register]; }
  llvm::ArrayRef<uint32_t> longLivedRegisters() const { return LongLived; }

  struct LocalUse {
    llvm::SmallVector<Point, 2> Loads, Stores;
    /// Whether it is used in any way but a load or store of all of it.
    bool IsAddressed = false;
    bool IsMentioned = false;
  };
  const LocalUse &local(uint32_t Index) const { return Locals[Index]; }
  /// The operand before any conversions, and before any trip through a local that is set once.
  const ir::Operand &source(const ir::Operand &Value) const;
  /// Whether it is a constant or an address, at most converted.
  bool isLiteral(const ir::Operand &Value) const;
  /// The parameter whose unchanged value an operand is, or None.
  uint32_t parameterOf(const ir::Operand &Value) const;

  /// Calls Visit(Point, Instruction) in the order of the blocks.
  template <typename Visitor> void forEach(Visitor Visit) const {
    for (uint32_t Block : Order)
      for (uint32_t Index = 0; Index < Code.Blocks[Block].Instructions.size(); ++Index)
        Visit(Point{Block, Index}, at({Block, Index}));
  }

private:
  struct BlockFacts {
    llvm::SmallVector<uint32_t, 2> Successors, Predecessors;
    uint32_t Rank = ir::None;
    uint32_t Innermost = ir::None;
    std::unique_ptr<Loop> Headed;
  };
  struct RegisterFacts {
    const ir::Instruction *Definition = nullptr;
    llvm::SmallVector<Point, 1> Users;
  };

  void orderBlocks();
  void findLoop(uint32_t Header);
  void recordUses(Point Where, const ir::Instruction &Step);

  const ir::Function &Code;
  std::vector<BlockFacts> Blocks;
  std::vector<RegisterFacts> Registers;
  llvm::BitVector Outliving;
  std::vector<LocalUse> Locals;
  std::vector<uint32_t> Order, Outermost, LongLived;
};

} // namespace cudalint::analysis
