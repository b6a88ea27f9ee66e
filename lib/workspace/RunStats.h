// Where a run's time went.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cudalint::workspace {

struct RunStats {
  struct Stage {
    std::string Name;
    /// Wall time.
    double Seconds = 0;
  };

  std::vector<Stage> Stages;
  /// Processor seconds, summed over the workers.
  double HeaderSeconds = 0;
  double ParseSeconds = 0;
  double LowerSeconds = 0;
  double AnalysisSeconds = 0;

  size_t FilesInTree = 0;
  size_t FilesRead = 0;
  size_t UnitsParsed = 0;
  size_t UnitsWithSharedHeader = 0;
  size_t UnitsCached = 0;
  size_t GroupsAnalysed = 0;
  size_t GroupsCached = 0;
  uint64_t Steps = 0;
  uint64_t PeakWorkerBytes = 0;
};

} // namespace cudalint::workspace
