#pragma once

#include "engine/draft/indexranges.h"
#include "engine/draft/scalarparts.h"

namespace ndtune {

/// The values that a draft's integer arguments have so far, and what the rules that find them draw on.
struct ScalarValues {
    struct Reason {
        std::string text; ///< "bounds x at line 4"; empty where nothing needs saying
        bool isGuess = false;
        bool mayBeZero = true; ///< without taking the kernel's work away
    };

    const ModelledKernel& kernel;
    const IndexModel& model;
    const std::vector<ScalarPart>& parts;
    const DraftChoices& choices;
    const DraftLaunch& launch;
    IndexRanges& ranges; ///< holds the values
    Amounts& amounts;
    std::vector<std::pair<Polynomial, Place>> positionTests; ///< each once
    std::set<unsigned> boundedAxes;
    std::map<std::size_t, Reason> reasons; ///< by symbol

    void assign(std::size_t symbol, const Amount& value, Reason reason);
    const ScalarPart& partOf(std::size_t symbol) const;
    /// Whether it could be a length, rather than an offset.
    bool mayBeLimit(std::size_t symbol) const;
    /// The step that goes with a stride, or the reverse. Null where there is none.
    const ScalarPart* pairOf(const ScalarPart& part) const;
    /// A new entry of [sizes], named after the part.
    Amount innerSize(const ScalarPart& part, std::int64_t value);
};

} // namespace ndtune
