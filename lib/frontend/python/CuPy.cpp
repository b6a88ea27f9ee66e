// CuPy's raw kernels. It adds no `extern "C"`, and compares no argument with its parameter.
#include "frontend/python/Interpreter.h"

using namespace llvm;

namespace cudalint::frontend::python {

Value Interpreter::cupyFunction(StringRef Name, const Arguments &Given) {
  Value None{Value::None};
  if (Name.ends_with("RawKernel")) {
    Value Module =
        deviceModule("cupy", Given.get(0, "code"), Given.find(2, "options").value_or(None),
                     /*HasCLinkage=*/false);
    Value Kernel = kernelOf(Module, Given.get(1, "name"));
    Kernel.Code = Given.At.Call;
    UnusedKernels[Kernel.Id] = {Kernel, {}, Now};
    return Kernel;
  }
  if (Name.ends_with("RawModule")) {
    Value Module =
        deviceModule("cupy", Given.get(ByKeyword, "code"),
                     Given.find(ByKeyword, "options").value_or(None), /*HasCLinkage=*/false);
    Scope &Parts = Now.edit(Module.Id);
    Parts.Names["expressions"] = Given.find(ByKeyword, "name_expressions").value_or(None);
    if (Value Path = Given.get(ByKeyword, "path"); Path.is(Value::Text, Value::File))
      Parts.Names["path"] = Path;
    return Module;
  }
  Body->perform("builtin::may_wait");
  if (Name == "asnumpy")
    return Given.get(0).is(Value::NdArray)
               ? arrayMethod(Given.get(0), "get", {.Keywords = Given.Keywords, .At = Given.At})
               : Value();
  return arrayFunction(Array::Device, Name, Given);
}

void Interpreter::launchCupy(const Value &Kernel, const Arguments &Given) {
  Value List = Given.get(2, "args");
  std::optional<std::vector<Value>> Items = itemsOf(List);
  SmallVector<Slot> Slots;
  for (const Value &Each : Items ? Values(*Items) : Values()) {
    Slot &Added = Slots.emplace_back(Each.is(Value::Number) ? numberSlot(Each)
                                                            : Slot{.Written = Each.Written});
    // A `bool` is taken for any integer, as an `int` is.
    if (Added.Ty == Out.Bool)
      Added = {Int, unknown(Int), Each.Written};
    if (!Each.is(Value::NdArray))
      continue;
    // An array of one value is passed as that value, and any other on the host is refused.
    if (Each.Of->Space == Array::Host && Each.Of->hasSeveral()) {
      perform("memory_space::host_array", {{bufferOf(Each), Each.Written}}, Given.At);
    } else if (Each.Of->Space == Array::Device) {
      Added = {Out.VoidPointer, bufferOf(Each), Each.Written};
      judgeLayout(Each, Added.Held, *Items, Given.At);
    }
  }
  launch(Kernel, {Given.get(0, "grid"), Given.get(1, "block"), Given.find(3, "shared_mem")},
         {Items ? addressList(Slots) : unknown(Out.VoidPointer), List.Written}, Out.null(),
         Given.At);
}

} // namespace cudalint::frontend::python
