// The fixed part of the program that `cuda-lint-api trial` prints.
// docs/contributing/api-trial.md runs it.

#include <cublasXt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

extern "C" cublasStatus_t cublasInit();
extern "C" cublasStatus_t cublasGetError();

template <class T> T one() { return T{1}; }

/// The handles and the memory of a call. Each parameter has a slot, which is filled afresh.
class Arguments {
public:
  Arguments() : Host(MostParameters * SlotBytes), HostWorkspace(WorkspaceBytes) {
    IsReady = cudaMalloc(&Device, MostParameters * SlotBytes) == cudaSuccess &&
              cudaMalloc(&DeviceWorkspace, WorkspaceBytes) == cudaSuccess &&
              cudaMalloc(&Info, InfoBytes) == cudaSuccess;
    int Ordinal = 0;
    IsReady = IsReady &&
              !(cublasInit() || cublasCreate(&Blas) || cublasXtCreate(&Xt) ||
                cublasXtDeviceSelect(Xt, 1, &Ordinal) || cusolverDnCreate(&Solver) ||
                cusolverDnCreateParams(&Params) || cusolverDnCreateSyevjInfo(&Syevj) ||
                cusolverDnCreateGesvdjInfo(&Gesvdj) || cusolverDnIRSParamsCreate(&Refinement) ||
                cusolverDnIRSInfosCreate(&Report) || setUpRefinement());
  }

  /// Integers are 1, which is a valid pivot. Other numbers are random, so that matrices have full
  /// rank; untyped memory holds floats.
  template <class T> T *host(int Position) {
    char *Slot = &Host[Position * SlotBytes];
    if constexpr (std::is_integral_v<T>)
      std::fill_n(reinterpret_cast<T *>(Slot), SlotBytes / sizeof(T), 1);
    else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, double2>)
      memcpy(Slot, Doubles.data(), SlotBytes);
    else
      memcpy(Slot, Floats.data(), SlotBytes);
    return reinterpret_cast<T *>(Slot);
  }

  template <class T> T *device(int Position) {
    char *Slot = Device + Position * SlotBytes;
    cudaMemcpy(Slot, host<T>(Position), SlotBytes, cudaMemcpyHostToDevice);
    return reinterpret_cast<T *>(Slot);
  }

  /// A batch of two, whose addresses follow them in the slot.
  template <class Pointer> Pointer *pointers(int Position) {
    using Element = std::remove_const_t<std::remove_pointer_t<Pointer>>;
    char *Slot = reinterpret_cast<char *>(device<Element>(Position));
    char *Addresses[] = {Slot, Slot + SlotBytes / 4};
    cudaMemcpy(Slot + SlotBytes / 2, Addresses, sizeof Addresses, cudaMemcpyHostToDevice);
    return reinterpret_cast<Pointer *>(Slot + SlotBytes / 2);
  }

  template <class T> T *info(int) { return Info; }
  template <class T> T *deviceWorkspace(int) { return static_cast<T *>(DeviceWorkspace); }
  template <class T> T *hostWorkspace(int) { return HostWorkspace.data(); }

  template <class Handle> Handle handle() {
    return std::get<Handle>(
        std::tuple(Blas, Xt, Solver, Params, Syevj, Gesvdj, Refinement, Report, cudaStream_t()));
  }

  /// Whether the library accepts `Values`. Ends the process if the call breaks the context.
  bool accepts(int (*Call)(Arguments &)) {
    cudaMemset(Info, 0, InfoBytes);
    int Status = Call(*this), FirstInfo = 0;
    if (cudaDeviceSynchronize() != cudaSuccess)
      _exit(EXIT_FAILURE);
    cudaGetLastError();
    cudaMemcpy(&FirstInfo, Info, sizeof FirstInfo, cudaMemcpyDeviceToHost);
    return Status == 0 && FirstInfo >= 0;
  }

  bool IsReady = false;
  std::vector<long long> Values;

private:
  static constexpr size_t MostParameters = 32, SlotBytes = 1 << 15, InfoBytes = 64;
  static constexpr size_t WorkspaceBytes = sizeof(double2) << 24;

  bool setUpRefinement() {
    return cusolverDnIRSParamsSetSolverPrecisions(Refinement, CUSOLVER_R_32F, CUSOLVER_R_32F) ||
           cusolverDnIRSParamsSetRefinementSolver(Refinement, CUSOLVER_IRS_REFINE_CLASSICAL);
  }

  template <class T> static std::vector<T> randomSlot() {
    std::minstd_rand Bits;
    std::uniform_real_distribution<T> Number(0.5, 1.5);
    std::vector<T> Slot(SlotBytes / sizeof(T));
    std::generate(Slot.begin(), Slot.end(), [&] { return Number(Bits); });
    return Slot;
  }

  const std::vector<float> Floats = randomSlot<float>();
  const std::vector<double> Doubles = randomSlot<double>();
  std::vector<char> Host, HostWorkspace;
  char *Device = nullptr;
  void *DeviceWorkspace = nullptr;
  int *Info = nullptr;
  cublasHandle_t Blas = nullptr;
  cublasXtHandle_t Xt = nullptr;
  cusolverDnHandle_t Solver = nullptr;
  cusolverDnParams_t Params = nullptr;
  syevjInfo_t Syevj = nullptr;
  gesvdjInfo_t Gesvdj = nullptr;
  cusolverDnIRSParams_t Refinement = nullptr;
  cusolverDnIRSInfos_t Report = nullptr;
};

struct Routine {
  const char *Name;
  const char *ParameterNames;
  int (*Call)(Arguments &);
  /// A line a case: whether the table refuses it; each parameter's value; and the position and the
  /// least value of each leading dimension.
  const char *Cases;
};

/// These do not check their leading dimensions. The table keeps its minimum for them all the same:
/// below it, the columns overlap.
inline bool isDeclaredLenient(const std::string &Name) {
  static const char *const Names[] = {"cusolverDnSsytri", "cusolverDnDsytri", "cusolverDnCsytri",
                                      "cusolverDnZsytri", "cusolverDnXlarft"};
  return std::find(std::begin(Names), std::end(Names), Name) != std::end(Names);
}

/// Shared with the worker process, so that it outlives a crash.
struct Progress {
  size_t Routine = 0;
  int Agreed = 0, Lenient = 0, Disagreed = 0, Untried = 0;
  int LeastAccepted = 0, LessRefused = 0, RulesKept = 0;
};

/// Tries the cases of one routine, and prints the first disagreement of each kind.
class RoutineTrial {
public:
  RoutineTrial(const Routine &Tried, Arguments &With, Progress &Counts, FILE *Out)
      : Tried(Tried), With(With), Counts(Counts), Out(Out) {
    std::istringstream Words(Tried.ParameterNames);
    Names.assign(std::istream_iterator<std::string>(Words), {});
  }

  void run() {
    std::istringstream Lines(Tried.Cases);
    for (std::string Line; std::getline(Lines, Line);)
      tryCase(std::istringstream(Line));
    if (!Said.empty()) {
      ++Counts.Disagreed;
    } else if (WasLenient) {
      ++Counts.Lenient;
      fprintf(Out, "%s accepts one less, as declared\n", Tried.Name);
      fflush(Out);
    } else if (HasRun) {
      ++Counts.Agreed;
    } else {
      ++Counts.Untried;
      say("refuses every case, even with roomy dimensions");
    }
  }

private:
  void tryCase(std::istringstream Line) {
    bool IsRefused = false;
    Line >> IsRefused;
    With.Values.resize(Names.size());
    for (long long &Value : With.Values)
      Line >> Value;
    bool IsAccepted = With.accepts(Tried.Call);
    if (IsRefused)
      return expect(!IsAccepted, Counts.RulesKept, "accepts what the table refuses");
    if (!IsAccepted)
      return;
    HasRun = true;

    std::vector<size_t> Positions;
    for (size_t Position = 0; Line >> Position; Positions.push_back(Position))
      Line >> With.Values[Position];
    expect(With.accepts(Tried.Call), Counts.LeastAccepted, "refuses the table's minimum");
    for (size_t Position : Positions) {
      --With.Values[Position];
      bool AcceptsLess = With.accepts(Tried.Call);
      if (AcceptsLess && isDeclaredLenient(Tried.Name))
        WasLenient = true;
      else
        expect(!AcceptsLess, Counts.LessRefused, "accepts one less for " + Names[Position]);
      ++With.Values[Position];
    }
  }

  void expect(bool Holds, int &Count, const std::string &Otherwise) {
    if (Holds)
      ++Count;
    else if (std::find(Said.begin(), Said.end(), Otherwise) == Said.end())
      say(Otherwise);
  }

  void say(const std::string &What) {
    Said.push_back(What);
    fprintf(Out, "%s %s:", Tried.Name, What.c_str());
    for (size_t Position = 0; Position < Names.size(); ++Position)
      if (With.Values[Position] != 0)
        fprintf(Out, " %s=%lld", Names[Position].c_str(), With.Values[Position]);
    fprintf(Out, "\n");
    fflush(Out);
  }

  const Routine &Tried;
  Arguments &With;
  Progress &Counts;
  FILE *Out;
  std::vector<std::string> Names, Said;
  bool HasRun = false, WasLenient = false;
};

constexpr int NoGpu = 2;

[[noreturn]] inline void work(const Routine *Routines, size_t Count, Progress &Counts) {
  constexpr unsigned SecondsForRoutine = 30;
  // The libraries print a line for each argument that they refuse.
  FILE *Out = fdopen(dup(STDOUT_FILENO), "w");
  if (!Out || !freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr))
    _exit(NoGpu);
  Arguments With;
  if (!With.IsReady)
    _exit(NoGpu);
  for (; Counts.Routine < Count; ++Counts.Routine) {
    alarm(SecondsForRoutine);
    RoutineTrial(Routines[Counts.Routine], With, Counts, Out).run();
  }
  _exit(EXIT_SUCCESS);
}

/// Returns 0 if every routine agrees with the table or is lenient as declared, 1 if not, and 2 if
/// nothing could be run.
inline int tryAll(const Routine *Routines, size_t Count) {
  void *Shared =
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared == MAP_FAILED)
    return perror("mmap"), NoGpu;
  Progress &Counts = *new (Shared) Progress;
  while (Counts.Routine < Count) {
    fflush(stdout);
    pid_t Worker = fork();
    if (Worker == 0)
      work(Routines, Count, Counts);
    int Status = 0;
    if (Worker < 0 || waitpid(Worker, &Status, 0) < 0)
      return perror("fork"), NoGpu;
    if (WIFEXITED(Status) && WEXITSTATUS(Status) == NoGpu)
      return fputs("cuBLAS and cuSOLVER could not start: is there a GPU?\n", stderr), NoGpu;
    if (Status != 0) {
      printf("%s crashed or hung\n", Routines[Counts.Routine++].Name);
      ++Counts.Disagreed;
    }
  }
  printf("%zu routines: %d agree, %d are lenient as declared, %d disagree, %d could not be tried\n",
         Count, Counts.Agreed, Counts.Lenient, Counts.Disagreed, Counts.Untried);
  printf("%d minimums accepted, %d values of one less refused, %d other refusals as described\n",
         Counts.LeastAccepted, Counts.LessRefused, Counts.RulesKept);
  return Counts.Disagreed + Counts.Untried == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
