#pragma once

#include "engine/draft/contentrole.h"
#include "engine/draft/draftlaunch.h"

namespace ndtune {

/// The least and the greatest value that an expression of the kernel takes in a draft's launch, as far as its
/// arithmetic tells. The kernel's tests are not taken into account.
class IndexRanges {
public:
    struct Range {
        Amount low, high; ///< both included
    };

    IndexRanges(const ModelledKernel& kernel, const DraftLaunch& launch, Amounts& amounts);

    Range of(const Polynomial& value);
    ContentRole contentRole(std::size_t argument) const { return m_roles[argument]; }

    /// Gives an integer argument, by its symbol, a value. Until then it is open, and counts as 0.
    void assign(std::size_t symbol, const Amount& value);
    const std::map<std::size_t, Amount>& assigned() const { return m_values; }
    /// The open arguments that a value is worked out from, in the order of the kernel's signature.
    std::set<std::size_t> openIn(const Polynomial& value) const;

private:
    Range ofSymbol(std::size_t number);
    Range ofLoaded(const IndexSymbol& symbol);
    Range ofCounter(const IndexSymbol& symbol);
    Range ofUnknown(std::size_t number) const;
    Range product(const Range& first, const Range& second) const;

    const ModelledKernel& m_kernel;
    const DraftLaunch& m_launch;
    Amounts& m_amounts;
    std::vector<ContentRole> m_roles;
    std::vector<std::set<std::size_t>> m_arguments; ///< that each symbol is worked out from
    std::map<std::size_t, Amount> m_values;
    std::map<std::size_t, Range> m_known;
};

} // namespace ndtune
