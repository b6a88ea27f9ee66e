// Every limit on the work of the analysis. A step is one instruction run, or a like amount of
// merging. Nothing is limited by time, so a result is the same on every machine.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cudalint::analysis::limits {

// A run that reaches one of these makes its file partial, and says where.

/// After this many steps, and `StepsPerInstruction` for each instruction of the function where it
/// began, a run follows only small functions.
inline constexpr uint64_t FollowingSteps = 2'000'000;
inline constexpr uint64_t StepsPerInstruction = 100;
/// A run stops this much later. A step takes about 300 bytes, so this bounds its memory.
inline constexpr uint64_t FinishingSteps = 500'000;
/// Calls are followed on the analysis's own stack.
inline constexpr unsigned CallDepth = 64;

/// Only one run at a time goes on past this many steps, so that a further thread adds the memory of
/// a short run and not of a long one. The others wait, and lose nothing.
inline constexpr uint64_t ConcurrentSteps = 300'000;

// The solver's work on one group of related conditions. An error that it cannot decide within these
// becomes a warning, and says so.

/// isl counts its allocations and pivots.
inline constexpr unsigned long SolverOperations = 400'000;
/// A warning that shows no values stands unless it is refuted, and most refutations are short.
inline constexpr unsigned long RefutingOperations = 20'000;
/// Each symbol, and each operation that is not linear, is a dimension of a polyhedron.
inline constexpr size_t SolverDimensions = 64;
/// The conditions within merged branches that are read for one witness. Any more are left out, so
/// the witness may be one that they rule out.
inline constexpr unsigned MergedConditions = 4'000;

// These decide when to leave out work that repeats earlier work, or that cannot touch the GPU.

/// A function whose runs average fewer steps is small. Following it costs about as much as
/// forgetting what it may have done.
inline constexpr uint64_t SmallFunctionSteps = 200;
/// Once a function that is not small has cost one run this much, a call that repeats an earlier
/// one is not followed.
inline constexpr uint64_t RepeatedCallSteps = 10'000;
/// Once a loop has cost this much, the loops within its middle passes make only two passes.
inline constexpr uint64_t LoopNestSteps = 5'000;
/// A function that cannot reach CUDA is given up after this many steps.
inline constexpr uint64_t HostCodeSteps = 2'000;
/// On the way to code that is still unchecked, a callee that is estimated to cost more is not
/// followed again.
inline constexpr uint64_t RecheckedCalleeSteps = 4'000;

// Past these, values are forgotten. The code is still checked, but a fault that depends on those
// values is not found.

/// A loop of at most this many passes is unrolled, if that costs no more than these steps.
inline constexpr unsigned UnrolledPasses = 16;
inline constexpr uint64_t CudaUnrollSteps = 20'000;
inline constexpr uint64_t HostUnrollSteps = 600;
/// How often a loop's invariant is widened before its last value is given up.
inline constexpr unsigned WideningRounds = 6;
/// How far a path is followed after a CUDA call has failed on it, and how many such paths are
/// merged at one place. The code that only they reach is also run on its own.
inline constexpr uint32_t StepsAfterFailure = 600;
inline constexpr size_t FailedPaths = 8;
/// How many nested choices of a merged value are taken apart into cases.
inline constexpr unsigned CaseDepth = 4;
/// The same for the sizes that a launch gives its kernel, within one case of its shape.
inline constexpr unsigned LaunchCaseDepth = 3;

/// A term with more atoms, or a product of more factors, is forgotten. That bounds the cost of
/// every question about one. A choice between two terms has a lower limit, as merges nest them.
inline constexpr uint32_t TermWeight = 96;
inline constexpr size_t TermDegree = 8;
inline constexpr uint32_t ChoiceWeight = 40;
/// A guard remembers this many joins, and an assumption replays this many of their steps, so that
/// a function with many branches on one flag stays linear.
inline constexpr size_t JoinsPerGuard = 4;
inline constexpr unsigned ReplayedSteps = 64;

/// The stores at a variable index that are remembered for one object.
inline constexpr size_t IndexedCells = 8;
/// A longer initialiser is a table of data, which is not worth tracking.
inline constexpr size_t InitializerValues = 256;
/// The elements of an array in a record that are looked at one by one.
inline constexpr uint64_t ArrayElements = 16;
/// The sizes of a tensor that are followed. Few have more, and a product of more is forgotten.
inline constexpr unsigned TensorAxes = 6;
/// The pointers of a batched call's array that are each checked.
inline constexpr size_t BatchPointers = 16;
/// The pieces of unfinished work that a state holds, which each merge compares in pairs. The
/// oldest is dropped. One launch adds up to `KernelAccesses` for each pointer.
inline constexpr size_t QueuedWork = 64;
/// The same for the work that is compared between streams, and for what one launch adds of that.
inline constexpr size_t Footprints = 48;
inline constexpr size_t FootprintsPerLaunch = 16;
/// A launch's footprints are sought among this many of its kernel's accesses.
inline constexpr size_t FootprintAccesses = 128;
/// A graph with more edges is taken to have its work in any order that it needs.
inline constexpr size_t GraphEdges = 256;
/// How many threads of one run are run a second time, after the thread before them.
inline constexpr unsigned ReplayedThreads = 4;
/// How many functions deep a wait is sought in the user's helpers.
inline constexpr unsigned WaitWrapperDepth = 3;

/// A function that may change more globals may change any.
inline constexpr size_t ChangedGlobals = 24;
/// The entries of a constant table of functions whose effects count for those who use the table.
inline constexpr size_t TableEntries = 64;
/// The estimate of a function's cost recurses into callees this deep.
inline constexpr unsigned EstimateDepth = 200;

/// In the graph of what the program stores, a pointer with more targets may lead anywhere.
inline constexpr size_t PointerTargets = 48;
/// A function that hands over pointers is read anew for each call, if it has at most so many
/// instructions and the calls nest no deeper. The models of containers may nest twice as deep.
inline constexpr size_t HelperInstructions = 300;
inline constexpr unsigned HelperDepth = 4;
/// A graph with more nodes, of about 100 bytes each, reads each further function only once.
inline constexpr size_t PointerNodes = 2'000'000;
/// The size of a member's buffer is read to this depth of expression, as a sum of so many products.
inline constexpr unsigned SizeDepth = 10;
inline constexpr size_t SizeParts = 8;

/// A kernel that takes more steps is not checked against its launches. A deeper call of a device
/// function counts as unknown code.
inline constexpr unsigned KernelSteps = 40'000;
inline constexpr unsigned KernelCallDepth = 16;
/// The scalars that are followed in one variable of a kernel.
inline constexpr size_t LocalCells = 64;
/// The kernels whose accesses are kept at one time. Another is run again when it is launched.
inline constexpr size_t KeptKernels = 32;
/// The solver's work on one question about a kernel's threads, and how many such questions one
/// launch may ask. A launch that needs more counts as not checked.
inline constexpr unsigned long ThreadOperations = 60'000;
inline constexpr unsigned LaunchQuestions = 100;
/// How many conditions are combined to bound an index without the solver.
inline constexpr unsigned BoundingDepth = 4;
/// The passes of loops that halve or double, which are tried one by one for one access.
inline constexpr unsigned ShiftedPasses = 256;
/// A block is replayed for so many passes of each loop. Races show in the first few.
inline constexpr unsigned ReplayedPasses = 40;
/// Once its threads have made this many accesses, each loop ends after two passes; after
/// `ReplaySteps` the launch counts as not checked.
inline constexpr size_t LeisurelySteps = 60'000;
inline constexpr size_t ReplaySteps = 1'500'000;
/// The steps for which one thread is followed, to see whether it uses a null or a stale argument.
inline constexpr size_t ThreadSteps = 20'000;
/// A pointer in a kernel that may have more targets is no longer followed.
inline constexpr size_t KernelPointerTargets = 4;
/// Further accesses through one pointer count as one at an unknown index.
inline constexpr size_t KernelAccesses = 32;
/// How many loads deep the pointers that a kernel finds in its arguments are followed.
inline constexpr unsigned KernelPointerDepth = 3;

/// The reads of one buffer that are tried, to see whether a launch reads what nothing has written.
inline constexpr size_t ReadsOfGap = 8;
/// A value that a kernel loads is followed through so many variables and conversions to its use.
inline constexpr unsigned LoadUseDepth = 6;

/// How many functions deep a status, or a format string, is followed into the user's wrappers.
inline constexpr unsigned StatusWrapperDepth = 3;
inline constexpr unsigned FormatWrapperDepth = 4;
/// The blocks of a failure's arm that are searched for a reaction to it.
inline constexpr size_t FailureArmBlocks = 200;
/// Byte counts are compared in pairs: so many of each function, to this depth of expression.
inline constexpr size_t ByteCountsPerFunction = 32;
inline constexpr unsigned ByteCountDepth = 6;
/// A condition or an address in a kernel is traced back through this many instructions, to see
/// whether a launch's arguments decide it.
inline constexpr unsigned KernelExpressionDepth = 12;

} // namespace cudalint::analysis::limits
