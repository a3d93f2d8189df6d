#pragma once

#include "engine/report/html.h"
#include "engine/search/journal.h"

#include <string>
#include <vector>

namespace ndtune {

struct ExportFormat {
    std::string name; ///< as --to spells it
    std::string description;
    std::string ending; ///< ".json"; empty where the format is a folder of files
};

std::vector<ExportFormat> exportFormats();

/// A journal, or another tuner's results, by the file's content; or all journals in a folder. Throws InputError.
JournalContent readRuns(const std::string& path);

struct ExportOptions {
    std::string format;
    std::string path;
    double toleranceMs = 0.01;     ///< gemm-tuner keeps the configs this near to the best
    std::string prefix = "ndtune"; ///< of the header's names
    Html preface;                  ///< what a report shows before its runs
};

struct Exported {
    std::vector<std::string> files;
    std::vector<std::string> notes; ///< what was left out, and why
};

/// Where a format holds one run and there are several, `path` becomes a folder with a file for each, or if it has the
/// format's ending, the start of their names. Of runs with one key and device, the last that has trials counts. Throws
/// InputError where the format cannot hold the runs, before writing anything, and Error where a file cannot be saved.
Exported exportRuns(const std::vector<const Run*>& runs, const ExportOptions& options);

} // namespace ndtune
