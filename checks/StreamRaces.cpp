// Work on two streams uses one buffer, one side writing, and nothing puts it in order.
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

std::string onStream(const Object *Stream) {
  return "on " + (Stream ? nameOf(*Stream) : "the default stream");
}

/// Benchmarks write one buffer from many streams at once, and never look at it.
bool isCertain(const StreamRace &Race) {
  bool IsRepeatedWrite = Race.Earlier.Queued.Step == Race.Later.Queued.Step &&
                         Race.Earlier.Writes && Race.Later.Writes;
  return !Race.Earlier.Unseen && !Race.Earlier.IsLikelyDone && !IsRepeatedWrite;
}

void reportBetweenNodes(const StreamRace &Race, Reporter &Report) {
  Report
      .error(Race.Later.Queued,
             "this node {0} {1}, which another {2}, and no edge puts them in order",
             Race.Later.Writes ? "writes" : "reads", nameOf(*Race.Later.Target),
             Race.Earlier.Writes ? "writes" : "reads")
      .about(Race.Later.Target)
      .earlier(Race.Earlier.Queued, "the other node is added here")
      .note({}, "the graph is instantiated here")
      .when(Race.When);
}

void reportBetweenStreams(const StreamRace &Race, Reporter &Report) {
  const Work &Earlier = Race.Earlier;
  std::string OnLater = onStream(Race.LaterStream), OnEarlier = onStream(Race.EarlierStream);
  Draft &Finding =
      Report
          .errorIf(isCertain(Race), {}, "{0} {1} {2} {3} while {4} may still be {5} it {6}",
                   Report.callee(), Race.Later.Writes ? "writes" : "reads", nameOf(*Earlier.Target),
                   OnLater,
                   Earlier.Queued.Step->Code == ir::Opcode::Launch ? "an earlier launch"
                                                                   : calleeAt(Earlier.Queued),
                   Earlier.Writes ? "writing" : "reading",
                   OnEarlier == OnLater ? "on another stream" : OnEarlier)
          .about(Earlier.Target)
          .earlier(Earlier.Queued, "that work is queued here");
  if (Earlier.Unseen)
    Finding.earlier(Earlier.Unseen,
                    "this code is given nothing of CUDA's, so it is taken not to wait");
  Finding
      .note({},
            "use one stream for both, or record an event after the earlier work and wait for it")
      .causedBy(Earlier.Queued)
      .when(Race.When);
}

struct StreamRaces : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const StreamRace &Race : Call.StreamRaces)
      (Race.IsBetweenNodes ? reportBetweenNodes : reportBetweenStreams)(Race, Report);
  }
};

} // namespace

DEFINE_CHECK(StreamRaces)

} // namespace cudalint::checks
