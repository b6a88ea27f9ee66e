// Chooses a function's model, and holds those of streams, clocks and locks.
#include "frontend/clang/models/Models.h"

#include "frontend/clang/models/Model.h"

using namespace clang;

namespace cudalint::frontend {
namespace models {
namespace {

/// Some of the characters that a parameter points to.
Span characters(Model &M, unsigned Number) {
  return {M.position(Number), unknown(M.Types.Size), M.Code.Unit.Context.CharTy};
}

/// The stream may be a string's, so it changes; what it is given is not kept.
void useStream(Model &M, Operand Stream) {
  M.escape(Stream);
  M.give(Stream);
}

void extract(Model &M, Operand Stream, unsigned Number) {
  Object Into = M.object(Number);
  if (Into.Type->isArithmeticType())
    M.Build.store(Into.Address, unknown(M.Types.get(Into.Type)));
  else
    M.escape(Into.Address);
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
       for (const Object &Given : M.objectsFrom(1))
         M.escape(Given);
       M.escape(M.Self);
       M.runUnknownCode();
     }},
};

constexpr Rule<Model> ClockRules[] = {
    {"std::chrono::steady_clock::now|std::chrono::system_clock::now", "",
     [](Model &M) { M.give(M.Code.call(Helper::Clock, {})); }},
};

BodyEmitter modelFreeFunction(const Signature &Function) {
  for (auto *Find : {modelAlgorithm, modelString, modelUniquePointer, modelSharedPointer,
                     modelThread, modelIterator})
    if (BodyEmitter Found = Find(Function))
      return Found;
  BodyEmitter Found = choose(StreamRules, Function);
  return Found ? Found : choose(ClockRules, Function);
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
    return choose(StreamRules, Function);
  case Family::Lock:
  case Family::Condition:
    return choose(LockRules, Function);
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
  models::Signature Called(Function, Unit);
  if (!Called.Class.isNull() && !hasLayout(Called.Class))
    return std::nullopt;
  if (BodyEmitter Found = models::modelOf(Called))
    return Found;
  if (models::keepsOwnLayout(Called.Owner))
    return std::nullopt;
  return BodyEmitter();
}

} // namespace cudalint::frontend
