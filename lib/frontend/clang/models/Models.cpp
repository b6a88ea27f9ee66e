// Chooses a function's model, and holds those of streams, clocks and locks.
#include "frontend/clang/models/Models.h"

#include "frontend/clang/models/Model.h"

using namespace clang;

namespace cudalint::frontend {
namespace models {
namespace {

/// Some of the characters that a parameter points to.
Span characters(Model &M, unsigned Number) {
  return {M.position(Number), unknown(M.Types.Size), M.Lowering.Unit.Context.CharTy};
}

/// The stream escapes, because a string stream is changed by use. It keeps no pointer to the
/// operand.
void useStream(Model &M, Operand Stream) {
  M.escape(Stream);
  M.returnValue(Stream);
}

void extract(Model &M, Operand Stream, unsigned Number) {
  Object Target = M.object(Number);
  if (Target.Type->isArithmeticType())
    M.Build.store(Target.Address, unknown(M.Types.get(Target.Type)));
  else
    M.escape(Target.Address);
  useStream(M, Stream);
}

/// A number needs no rule to be printed: it is passed by value to a function that has no body.
constexpr Rule<Model> StreamRules[] = {
    {"operator<<", "p", [](Model &M) { useStream(M, M.Self); }},
    {"std::operator<<", "sp",
     [](Model &M) {
       M.read(characters(M, 1));
       useStream(M, M.object(0).Address);
     }},
    {"std::operator<<", "st", [](Model &M) { useStream(M, M.object(0).Address); }},
    {"operator>>", "_", [](Model &M) { extract(M, M.Self, 0); }},
    {"write", "pn",
     [](Model &M) {
       M.read(characters(M, 0));
       useStream(M, M.Self);
     }},
    {"read", "pn",
     [](Model &M) {
       M.write(characters(M, 0));
       useStream(M, M.Self);
     }},
};

/// Without a body, a call on a member would lose all that is known of the object around it.
constexpr Rule<Model> LockRules[] = {
    {"(constructor)|(destructor)|lock|unlock|try_lock|lock_shared|unlock_shared|notify_one|"
     "notify_all",
     "*", [](Model &) {}},
    {"wait|wait_for|wait_until", "*",
     [](Model &M) {
       for (const Object &Argument : M.objectsFrom(1))
         M.escape(Argument);
       M.escape(M.Self);
       M.runUnknownCode();
     }},
};

constexpr Rule<Model> ClockRules[] = {
    {"std::chrono::steady_clock::now|std::chrono::system_clock::now", "",
     [](Model &M) { M.returnValue(M.Lowering.call(Helper::Clock, {})); }},
};

BodyEmitter modelFreeFunction(const Signature &Function) {
  for (auto *FindEmitter : {modelAlgorithm, modelString, modelUniquePointer, modelSharedPointer,
                            modelThread, modelIterator})
    if (BodyEmitter Emitter = FindEmitter(Function))
      return Emitter;
  BodyEmitter Emitter = matchRule(StreamRules, Function);
  return Emitter ? Emitter : matchRule(ClockRules, Function);
}

BodyEmitter modelOf(const Signature &Function) {
  switch (Function.Owner) {
  case Family::None:
    return Function.Class.isNull() ? modelFreeFunction(Function) : nullptr;
  case Family::Opaque:
    return nullptr;
  case Family::Vector:
    return modelVector(Function);
  case Family::Array:
    return modelArray(Function);
  case Family::String:
    return modelString(Function);
  case Family::UniquePointer:
    return modelUniquePointer(Function);
  case Family::SharedPointer:
    return modelSharedPointer(Function);
  case Family::Function:
    return modelFunction(Function);
  case Family::Thread:
    return modelThread(Function);
  case Family::Iterator:
    return modelIterator(Function);
  case Family::Reference:
    return modelReference(Function);
  case Family::Stream:
    return matchRule(StreamRules, Function);
  case Family::Lock:
  case Family::Condition:
    return matchRule(LockRules, Function);
  }
  llvm_unreachable("every family is listed");
}

bool keepsOwnLayout(Family Kind) {
  return Kind == Family::None || Kind == Family::Array || Kind == Family::Iterator;
}

} // namespace
} // namespace models

std::optional<BodyEmitter> findModel(const FunctionDecl &Function, ModuleLowering &Unit) {
  if (!Unit.Context.getLangOpts().CPlusPlus || Function.isExternC() || Function.isTemplated() ||
      Function.isInvalidDecl())
    return std::nullopt;
  models::Signature Callee(Function, Unit);
  if (!Callee.Class.isNull() && !hasLayout(Callee.Class))
    return std::nullopt;
  if (BodyEmitter Emitter = models::modelOf(Callee))
    return Emitter;
  if (models::keepsOwnLayout(Callee.Owner))
    return std::nullopt;
  return BodyEmitter();
}

} // namespace cudalint::frontend
