#pragma once

#include "engine/qt/noslots.h"
#include "engine/qt/runindex.h"
#include "engine/session/target.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// A target as it is on disk now.
struct TargetState {
    TargetSummary summary;
    std::shared_ptr<const Problem> problem; ///< null for a recorded space
    std::string fingerprint;                ///< of the content of its files
};

/// Throws InputError.
TargetState readTargetState(const TargetRequest& request);

/// Whatever the user opened, read as far as needs no device.
struct OpenedFile {
    enum class Kind { Targets, Runs, Table, KernelSource, Picture };
    struct Target {
        TargetRequest request;
        std::optional<TargetState> state;
        std::string failure;         ///< why there is no state
        std::optional<double> share; ///< of a captured program's device time
    };

    Kind kind = Kind::Targets;
    std::string path;            ///< canonical, or a built-in kernel's id
    std::vector<Target> targets; ///< several for a capture, by falling share
    bool isCapture = false;
    std::vector<RunIndex> runs;
    bool isJournal = false;
    std::vector<std::string> warnings;
};

/// What cannot be read becomes the target's failure.
OpenedFile::Target readTarget(const TargetRequest& request);

/// Tells a built-in id, problem, recorded space, capture, journal, other tuner's file, table, kernel source or picture
/// by its content and name. A kernel source gives the problems beside it that use it, if there are any. Throws
/// InputError.
OpenedFile openFile(const std::string& name);

/// A place that a compiler's log or one of our errors names.
struct Diagnostic {
    std::string file; ///< empty where the line names no place
    int line = 0;
    int column = 0;
    std::string message;
};

/// The lines of the form "file:line[:column]: message", which may follow "error: ".
std::vector<Diagnostic> findDiagnostics(std::string_view log);

} // namespace ndtune
