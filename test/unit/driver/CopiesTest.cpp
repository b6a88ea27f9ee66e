// Which bodies are freed when several modules define a header's functions.

#include "driver/UnusedCopies.h"

#include <gtest/gtest.h>

using namespace cudalint;

namespace {

/// A module whose functions stand on lines 1, 2, ... of one header.
struct Includer {
  ir::Function &define(const char *Symbol, ir::Function::Linkages Linkage) {
    ir::Function &Function = Module.Functions.emplace_back();
    Function.Symbol = Symbol;
    Function.Linkage = Linkage;
    Function.Where.File = &Header;
    Function.Where.Line = Module.Functions.size();
    Function.Blocks.emplace_back();
    return Function;
  }

  static void refer(ir::Function &From, uint32_t To) {
    From.Blocks[0].Instructions.emplace_back().Operands = {{ir::Operand::Function, To}};
  }

  Includer() {
    Header.Path = "/tree/helpers.h";
    define("inner", ir::Function::Internal);
    refer(define("outer", ir::Function::Shared), 0);
    define("spare", ir::Function::Internal);
  }

  std::vector<llvm::StringRef> defined() const {
    std::vector<llvm::StringRef> Symbols;
    for (const ir::Function &Function : Module.Functions)
      if (Function.isDefined())
        Symbols.push_back(Function.Symbol);
    return Symbols;
  }

  ir::SourceFile Header;
  ir::Module Module;
};

class UnusedCopies : public testing::Test {
protected:
  void dropUnused() {
    driver::UnusedCopies Shared;
    Shared.dropUnused(First.Module);
    Shared.dropUnused(Second.Module);
  }

  Includer First, Second;
};

using Symbols = std::vector<llvm::StringRef>;

} // namespace

TEST_F(UnusedCopies, OnlyTheFirstOfUnusedCopiesStays) {
  dropUnused();
  EXPECT_EQ(First.defined(), (Symbols{"inner", "outer", "spare"}));
  EXPECT_EQ(Second.defined(), Symbols{});
}

TEST_F(UnusedCopies, WhatAFilesOwnCodeLeadsToStays) {
  Includer::refer(Second.define("own", ir::Function::Internal), 1);
  dropUnused();
  EXPECT_EQ(Second.defined(), (Symbols{"inner", "outer", "own"}));
}

TEST_F(UnusedCopies, WhatAGlobalPointsToStays) {
  Second.Module.Globals.emplace_back().Data = {{0, {ir::Operand::Function, 2}}};
  dropUnused();
  EXPECT_EQ(Second.defined(), Symbols{"spare"});
}
