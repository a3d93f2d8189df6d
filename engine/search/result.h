#pragma once

#include "engine/space/configuration.h"

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

struct RewriteOutcome;

enum class Verdict { Faster, NoGain, FromTable, Failed, Inconclusive };

/// Why a verdict is inconclusive.
enum class Reason { NoWork, NotFinite, SizesDisagree, NothingCompared, TooNoisy };

/// What the output of each configuration was compared with.
enum class Reference { File, Formula, Captured, Baseline };

/// "faster", "no_gain", "from_table", "failed", "inconclusive".
std::string toString(Verdict verdict);
/// "no_work", "not_finite", "sizes_disagree", "nothing_compared", "too_noisy".
std::string toString(Reason reason);
/// "file", "formula", "captured", "baseline".
std::string toString(Reference reference);
std::optional<Verdict> parseVerdict(std::string_view text);
std::optional<Reason> parseReason(std::string_view text);
std::optional<Reference> parseReference(std::string_view text);

/// Why a search cannot give a verdict.
struct Inconclusive {
    Reason reason = Reason::NothingCompared;
    std::string advice; ///< the cause and the next step, in sentences
};

/// One kernel launch as it reaches the driver.
struct StageLaunch {
    std::string key;
    Size3 gws{};
    Size3 lws{};
    std::string sourceHash;
    std::string argumentsHash; ///< as in StageSpec
};

/// What `explain` says of one configuration, in plain values that a journal keeps.
struct ExplainedSize {
    struct Figure {
        std::string name;  ///< a stable tag, such as "sectors_per_request"
        std::string label; ///< for people
        double value = 0;
        std::string unit;
        bool modelled = false; ///< it comes from a model, and was not measured
    };
    struct Finding {
        std::string kind;
        std::string file;
        std::size_t line = 0; ///< 0 where it concerns no line
        std::string text;
    };

    Configuration configuration;
    std::vector<Figure> figures;
    std::vector<Finding> findings;
};

struct Result {
    Verdict verdict = Verdict::Failed;
    std::optional<Reason> reason;    ///< with Inconclusive
    std::string advice;              ///< with Inconclusive: the cause and the next step
    bool fixedSize = false;          ///< with NoGain: the problem or the kernel allows no other configuration
    Configuration best;              ///< the baseline unless the verdict is Faster
    Configuration baseline;          ///< the one in effect: the origin, where the table's row failed
    std::vector<StageLaunch> stages; ///< Executor::stages of `best`
    double bestMs = 0;
    double baselineMs = 0;
    double bestWorstMs = 0; ///< the slowest launch among those that gave `bestMs`; 0 where unknown
    double baselineWorstMs = 0;
    double speedup = 1;
    std::array<double, 2> speedupInterval{1, 1};   ///< 95%
    std::vector<Configuration> ties;               ///< those that cannot be told from `best`
    std::optional<Reference> reference;            ///< absent where no kernel ran, as in a recorded space
    std::vector<std::string> checksNotMade;        ///< each says which check and why, in a sentence
    std::vector<ExplainedSize> explanations;       ///< of the baseline and the winner, where they were explained
    std::shared_ptr<const RewriteOutcome> rewrite; ///< where rewrites were searched
    std::vector<std::string> warnings;
    std::string failure;  ///< with Failed: the cause, and what to do about it
    bool stopped = false; ///< ended by a stop request, so a journal resumes it
    double seconds = 0;

    /// Whether it is a finished verdict that a table's row may be made from.
    bool isConclusive() const { return !stopped && (verdict == Verdict::Faster || verdict == Verdict::NoGain); }
    /// Withdraws any winner, so that the baseline stays.
    void makeInconclusive(Inconclusive why);
};

} // namespace ndtune
