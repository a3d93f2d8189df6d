#pragma once

#include "engine/analysis/kernelfacts.h"
#include "engine/analysis/polynomial.h"

namespace ndtune {

// A kernel's addresses and comparisons as polynomials, from following its syntax tree with symbols for its arguments
// and ids. Both sides of each branch are followed, and a loop's body once, with a symbol for its counter.

struct IndexSymbol {
    enum class Kind {
        // These stand alone. `index` is an axis, or from Argument on the number of an argument.
        GlobalId,
        LocalId,
        GroupId,
        LocalSize,
        GroupCount,
        GlobalSize,
        Argument, ///< `part` is the vector's lane, or counts the numbers of a structure
        Contents, ///< of a buffer; only ever among `sources`
        // These are made of their operands.
        Loaded,  ///< from the buffer `index`, at the byte that its operand gives
        Counter, ///< of a loop: its start, its step and, where it has one, the limit that it stays below
        Quotient,
        Remainder,
        Least,
        Greatest,
        Either,
        Unknown, ///< an operand, if it has one, is an integer that it was scaled or rounded from
    };

    Kind kind = Kind::Unknown;
    std::size_t index = 0;
    std::size_t part = 0;
    std::vector<Polynomial> operands;
    std::set<std::size_t> sources; ///< the symbols that stand alone and that it depends on, itself included
    bool varies = false;           ///< between work-items or turns of a loop, as far as the model can tell

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(kind, index, part, operands, sources, varies);
    }
};

struct IndexedAccess {
    bool isLocalArray = false;
    std::size_t target = 0;           ///< among the arguments, or the local arrays
    std::vector<Polynomial> position; ///< the first byte, or an image's coordinates
    std::uint64_t bytes = 0;
    std::optional<ElementType> type;
    bool reads = false;
    bool writes = false;
    bool atomic = false;
    std::vector<std::size_t> loops; ///< the counters of the loops around it
    Place place;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(isLocalArray, target, position, bytes, type, reads, writes, atomic, loops, place);
    }
};

/// A test of whether `difference` is negative, or zero. Taking a minimum or a maximum makes one too.
struct IndexComparison {
    Polynomial difference;
    bool isEquality = false;
    Place place;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(difference, isEquality, place);
    }
};

struct IndexModel {
    /// The first symbols are the ids and sizes, three of each kind.
    static std::size_t launchSymbol(IndexSymbol::Kind kind, std::size_t axis)
    {
        return 3 * static_cast<std::size_t>(kind) + axis;
    }

    std::vector<IndexSymbol> symbols; ///< operands come before what is made of them
    std::vector<IndexedAccess> accesses;
    std::vector<IndexComparison> comparisons;
    std::set<std::size_t> used; ///< the symbols that stand alone and reach an address, a branch or a stored value
    bool complete = true;       ///< false where the kernel has a goto, or is too long to follow

    /// Removes the symbols that no access or comparison is made of.
    void dropUnusedSymbols();
    /// Whether the value is worked out from that symbol.
    bool contains(const Polynomial& value, std::size_t symbol) const;
    std::set<std::size_t> sourcesOf(const Polynomial& value) const;
    bool dependsOn(const Polynomial& value, IndexSymbol::Kind kind) const;
    /// The axis of the last global, local or group id among its sources.
    std::optional<unsigned> axisOf(const Polynomial& value) const;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(symbols, accesses, comparisons, used, complete);
    }
};

struct ModelledKernel {
    KernelFacts facts;
    IndexModel model;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(facts, model);
    }
};

/// Throws as kernelFacts does.
ModelledKernel modelKernel(const KernelSource& source, const std::string& kernel, const AnalyserOptions& options = {});

} // namespace ndtune
