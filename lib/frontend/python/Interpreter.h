// Lowers Python by following it with what is known of each value.
//
// Python has no types to lower by, so a function is lowered anew for each call, with the kinds of
// value that it is given. Kernels, arrays and containers are followed here and leave no trace in
// the IR until a launch or a copy uses them. Integers and PyCUDA's allocations live in unnamed
// globals, each written once, so that the analysis can relate them.
#pragma once

#include "frontend/python/Values.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

namespace cudalint::frontend::python {

class Interpreter {
public:
  explicit Interpreter(ModuleWriter &Out);

  void lower(const SyntaxTree &Main);

private:
  using Operand = ir::Operand;
  using Values = llvm::ArrayRef<Value>;

  /// A path that waits to be joined with others.
  struct Exit {
    State Known;
    uint32_t Block;
  };
  using Exits = std::vector<Exit>;
  /// A loop, or a `try` with its `finally`.
  struct Region {
    Exits *Breaks = nullptr;
    Exits *Continues = nullptr;
    Node Final;
  };
  struct Frame {
    ScopeId Locals = 0;
    /// The function, or the module's root.
    Node Code;
    /// The names that `global` and `nonlocal` send elsewhere.
    std::map<llvm::StringRef, ScopeId> Elsewhere;
    std::vector<Region> Regions;
    Exits Returns;
    std::vector<Value> Results;
    /// A method's object.
    Value Self;
    /// For the body of a class, the class and the scope that its methods see.
    Value Class;
    ScopeId Around = 0;
  };
  /// A function that is defined, and is lowered alone if nothing calls it.
  struct Definition {
    Value Function;
    Value Class;
    std::optional<State> After;
  };
  /// One argument of a launch, as the kernel gets it. With no type it is not known.
  struct Slot {
    const ir::Type *Ty = nullptr;
    Operand Held;
    Node Written;
  };
  struct LaunchSizes {
    Value Grid, Block;
    std::optional<Value> SharedBytes;
  };

  // Program.cpp
  Operand lowerFunction(llvm::StringRef Name, Node Code, ScopeId Locals,
                        llvm::function_ref<void()> Run);
  void lowerScript(const SyntaxTree &Main);
  void lowerAlone(Definition Uncalled);
  Value instanceFor(const Value &Class, const Value &Method);

  // Imports.cpp
  void addWantedNames(llvm::StringRef Text);
  void import(Node Written);
  void importStar(const Value &Source);
  Value importPackage(llvm::StringRef Dotted, Node At);
  std::optional<Value> importByCall(llvm::StringRef Path, const Arguments &Given);
  Value importModule(llvm::StringRef Dotted, Node At);
  std::optional<std::string> findModule(llvm::StringRef Dotted, llvm::StringRef From) const;
  std::optional<Value> loadModule(llvm::StringRef Dotted, Node At);
  void noteKernelBuilder(Node Function, const Value &Callee);
  std::string lostImport() const;

  // Joins.cpp
  ScopeId newScope(Scope Made);
  Exit leave();
  void resume(Exit From);
  void rejoin(Exits Paths);
  void joinInto(const State &Other);
  Value join(const Value &Left, const Value &Right, unsigned Depth = 0);
  Value blur(const Value &Exact);
  void blurAssigned(Node Within, bool KeepsKinds);
  void blurTested(Node Condition);
  void escape(const Value &Lost);

  // Statements.cpp
  void statement(Node Written);
  void branch(Node Condition, llvm::function_ref<void()> Then, llvm::function_ref<void()> Else);
  void either(Operand Condition, llvm::function_ref<void()> Then, llvm::function_ref<void()> Else);
  void conditional(Node Written, llvm::ArrayRef<Node> Alternatives);
  void loop(Node Written);
  void repeat(Node Target, Node Source, Node Within, llvm::function_ref<void()> Pass);
  void tryStatement(Node Written);
  void withStatement(Node Written);
  void jumpOut(Node Written);
  void stop();
  void define(Node Written, llvm::ArrayRef<Node> Decorators);
  void assign(Node Target, const Value &Given);
  void bind(llvm::StringRef Name, const Value &Given);

  // Expressions.cpp
  Value expression(Node Written);
  Value evaluate(Node Written);
  const Value *lookUp(ScopeId In, llvm::StringRef Name) const;
  Value attribute(const Value &Object, llvm::StringRef Name, Node Written);
  Value subscript(Node Written);
  Value sequence(Value::Kinds Kind, std::vector<Value> Items, bool IsOpen = false);
  Value display(Node Written);
  Value comprehension(Node Written);
  Value choose(Node Condition, Node IfTrue, Node IfFalse);
  std::optional<std::vector<Value>> itemsOf(const Value &Container);
  Value anyItemOf(const Value &Container);
  std::optional<llvm::StringRef> keyOf(const Value &Key);

  // Operators.cpp
  Value integerValue(int64_t Number) const;
  Value boolean(std::optional<bool> Holds);
  Value fresh(const ir::Type *Ty, llvm::StringRef Name = {});
  Value freshCount(llvm::StringRef Name);
  Value kept(Operand Computed);
  Operand operandOf(const Value &Number, const ir::Type *As);
  Value numberLiteral(Node Written);
  Value unary(Node Written);
  Value combine(llvm::StringRef Sign, const Value &Left, const Value &Right);
  Value combineIntegers(llvm::StringRef Sign, const Value &Left, const Value &Right);
  Value compare(Node Written);
  std::optional<bool> areEqual(const Value &Left, const Value &Right);
  std::optional<bool> truthOf(const Value &Tested);

  // Strings.cpp
  Value text(const llvm::Twine &Contents);
  Value stringLiteral(Node Written);
  std::optional<std::string> printed(const Value &Shown);
  Value percentFormat(llvm::StringRef Format, const Value &Given);
  Value stringMethod(llvm::StringRef Text, llvm::StringRef Name, const Arguments &Given);

  // Calls.cpp
  Value call(Node Written);
  Value call(const Value &Callee, const Arguments &Given);
  Value callFunction(const Value &Callee, const Arguments &Given, bool IsOnThread = false);
  Value superMethod(const Value &Self, llvm::StringRef Name);
  Scope parameters(const Value &Callee, Arguments Given);
  Value instantiate(const Value &Class, const Arguments &Given);
  void fillFields(const Value &Object, const Value &Class, const Arguments &Given);
  Value callUnknown(const Arguments &Given);
  Value callLibrary(llvm::StringRef Path, const Arguments &Given);
  Value callMethod(const Value &Object, llvm::StringRef Name, const Arguments &Given);
  void startThread(const Value &Task, const Arguments &Given);

  // Builtins.cpp
  Value builtin(llvm::StringRef Name, const Arguments &Given);
  std::optional<bool> isInstance(const Value &Tested, const Value &Class);
  std::optional<Value> standardLibrary(llvm::StringRef Path, const Arguments &Given);
  Value containerMethod(const Value &Object, llvm::StringRef Name, const Arguments &Given);
  Value threadMethod(const Value &Object, llvm::StringRef Name, const Arguments &Given);

  // Arrays.cpp
  Value dtypeOf(const Value &Named);
  Value scalarOf(const Value &Dtype, const Value &From);
  Value makeArray(Array Made, Node Origin);
  std::optional<std::vector<Value>> shapeFrom(const Value &Given);
  Value arrayFunction(Array::Spaces Space, llvm::StringRef Name, const Arguments &Given);
  Value newArray(Array::Spaces Space, llvm::StringRef Name, const Arguments &Given);
  Value randomArray(Array::Spaces Space, llvm::StringRef Name, const Arguments &Given);
  Array copyOf(const Value &From, const std::optional<Value> &Dtype,
               const std::optional<Value> &Order);
  Value combineArrays(llvm::StringRef Sign, const Value &Left, const Value &Right);

  // Views.cpp
  std::optional<Value> arrayAttribute(const Value &Object, llvm::StringRef Name, Node Written);
  Value arrayMethod(const Value &Object, llvm::StringRef Name, const Arguments &Given);
  Value transpose(const Value &Object, Node Written);
  Value slice(const Value &Object, Node Written);
  Value bytesOf(const Array &Sized);

  // Launches.cpp
  Value deviceModule(llvm::StringRef Binding, const Value &Source, const Value &Options,
                     bool HasCLinkage);
  Value kernelOf(const Value &Module, const Value &Name);
  Operand lookUpKernel(const Value &Kernel, Spelling At);
  Operand bufferOf(const Value &Given);
  void judgeLayout(const Value &Given, Operand Buffer, Values Others, Spelling At);
  llvm::SmallVector<Passed> sizesOf(const Value &Sizes, bool RaisesZero, Spelling At);
  Slot numberSlot(const Value &Given);
  Operand addressList(llvm::ArrayRef<Slot> Slots);
  Operand packedList(llvm::ArrayRef<Slot> Slots);
  void launch(const Value &Kernel, const LaunchSizes &Sizes, Passed Addresses, Passed Packed,
              Spelling At);
  void allowLargeShared();
  Operand perform(llvm::StringRef Name, llvm::ArrayRef<Passed> Given, Spelling At);

  // CuPy.cpp
  Value cupyFunction(llvm::StringRef Name, const Arguments &Given);
  void launchCupy(const Value &Kernel, const Arguments &Given);

  // PyCuda.cpp
  Value pycudaFunction(llvm::StringRef Name, const Arguments &Given);
  Value pycudaDriver(llvm::StringRef Name, const Arguments &Given);
  Value allocate(const Value &Bytes, const ir::Type *Element, Spelling At);
  Passed addressOf(const Value &Given);
  void copy(bool IsToDevice, const Value &OnDevice, const Value &OnHost, Spelling At);
  Value pycudaKernelMethod(const Value &Kernel, llvm::StringRef Name, const Arguments &Given);
  void launchPycuda(const Value &Kernel, const Arguments &Given);
  void launchPrepared(const Value &Kernel, size_t FirstArgument, const Arguments &Given);
  void launchPacked(const Value &Kernel, const LaunchSizes &Sizes, llvm::ArrayRef<Slot> Slots,
                    bool IsExact, Spelling At);

  ModuleWriter &Out;
  const ir::Type *Int, *Float;
  BodyWriter *Body = nullptr;
  /// The innermost is last.
  std::vector<Frame *> Frames;
  State Now;
  bool IsAlive = true;
  ScopeId NextScope = 1;
  /// The expressions evaluated since the function at the bottom of `Frames` began.
  size_t Steps = 0;
  unsigned LoopDepth = 0;
  /// Whether a failure here is caught at once, so that a lookup may be a probe.
  bool IsTried = false;
  /// Whether the program has asked for an array's strides, and so may pass them on.
  bool KnowsStrides = false;
  /// In Python 2, `/` of integers gives an integer.
  bool IsPython2 = false;
  std::deque<Definition> Definitions;
  llvm::DenseSet<const void *> Called;
  /// By their path; a package with no file, by its name.
  llvm::StringMap<Value> Modules;
  unsigned ImportDepth = 0;
  /// The main file's words, and the names that they stand for in the modules that pass them on.
  llvm::DenseSet<llvm::StringRef> WantedNames;
  /// Whether the import at hand binds one of them, and so is followed however far it leads.
  bool IsImportWanted = false;
  /// By offset, the callee of each call that builds kernels; none once it was followed to a
  /// binding.
  std::map<uint32_t, Node> LostBuilders;
  /// The kernels that nothing has looked up yet.
  std::map<ScopeId, Definition> UnusedKernels;
  /// The variables that a function which we do not follow may assign.
  std::set<llvm::StringRef> Unsteady;
  std::vector<uint32_t> SeenCalls;
};

/// Whether a dotted name is in a package that never uses CUDA and changes no argument of ours.
bool isHarmless(llvm::StringRef Path);
bool isBuiltin(llvm::StringRef Name);
/// Whether it is CuPy or PyCUDA, one of their modules, or a class of theirs that builds kernels.
bool isBindingImport(const Value &Imported);

} // namespace cudalint::frontend::python
