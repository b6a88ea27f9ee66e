// Uses only CPython's stable interface, as of 3.10, and finds it in the running process.
#include "Python.h"

#include <cstdlib>
#include <utility>

#include <dlfcn.h>
#include <sys/types.h>

namespace cudalint::probe {
namespace {

template <typename Result, typename... Types> Result call(const char *Name, Types... Arguments) {
  auto *Function = reinterpret_cast<Result (*)(Types...)>(dlsym(RTLD_DEFAULT, Name));
  return Function ? Function(Arguments...) : Result();
}

bool isPythonThread() {
  static const bool IsEnabled = getenv("CUDA_LINT_PROBE_PYTHON");
  return IsEnabled && call<int>("Py_IsInitialized") &&
         call<void *>("PyGILState_GetThisThreadState");
}

void release(void *Object) { call<void>("Py_DecRef", Object); }

std::string_view fileOf(void *Frame) {
  void *Code = call<void *>("PyFrame_GetCode", Frame);
  void *Name = Code ? call<void *>("PyObject_GetAttrString", Code, "co_filename") : nullptr;
  ssize_t Size = 0;
  const char *Text = Name ? call<const char *>("PyUnicode_AsUTF8AndSize", Name, &Size) : nullptr;
  release(Name);
  release(Code);
  return Text ? std::string_view(Text, Size) : "unknown";
}

} // namespace

std::span<PythonFrame> pythonFrames(std::span<PythonFrame> Buffer) {
  if (!isPythonThread())
    return {};
  int GilState = call<int>("PyGILState_Ensure");
  // A destructor may call CUDA while an exception propagates, so save and restore it.
  void *Type = nullptr, *Exception = nullptr, *Traceback = nullptr;
  call<void>("PyErr_Fetch", &Type, &Exception, &Traceback);

  size_t Count = 0;
  void *Frame = call<void *>("PyEval_GetFrame");
  call<void>("Py_IncRef", Frame);
  while (Frame && Count < Buffer.size()) {
    Buffer[Count++] = {fileOf(Frame), call<int>("PyFrame_GetLineNumber", Frame)};
    release(std::exchange(Frame, call<void *>("PyFrame_GetBack", Frame)));
  }
  release(Frame);

  call<void>("PyErr_Restore", Type, Exception, Traceback);
  call<void>("PyGILState_Release", GilState);
  return Buffer.first(Count);
}

} // namespace cudalint::probe
