#pragma once

#include "engine/exchange/peerfile.h"
#include "engine/search/journal.h"

#include <map>
#include <string>
#include <vector>

// The readers and writers of each format.

namespace ndtune {

JournalContent readClblast(const PeerFile& file);
JournalContent readKernelTuner(const PeerFile& file);
JournalContent readKtt(const PeerFile& file);
JournalContent readT4(const PeerFile& file);

// What a format cannot hold is told in `notes`. Where nothing useful would be left, these throw InputError.

std::string clblastText(const Run& run, std::vector<std::string>& notes);
std::string kernelTunerText(const Run& run, std::vector<std::string>& notes);
std::string t4Text(const Run& run);

/// The result files of ACL's GEMM tuner, by name.
std::map<std::string, std::string> gemmTunerFiles(const std::vector<const Run*>& runs, double toleranceMs,
                                                  std::vector<std::string>& notes);

/// The axes that describe every trial of a run, the baseline included, with the values that the space has.
std::vector<Axis> axesOf(const Run& run);

/// The mean of a trial's samples, which is the time that Kernel Tuner and T4 report.
double meanMs(const Trial& trial);

} // namespace ndtune
