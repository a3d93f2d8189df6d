#pragma once

#include "engine/table/mnn/mnnschema.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ndtune::mnn {

inline constexpr std::uint32_t maxCacheTables = 1'000'000;

/// A FlatBuffers table as a plain value. A member that was absent stays absent when it is written.
struct Node {
    struct Slot {
        Member member;
        std::string bytes; ///< text, or little-endian numbers
        std::vector<Node> tables;

        bool operator==(const Slot&) const = default;
    };
    std::vector<Slot> slots;

    const Slot* find(Member member) const;
    /// Adds it where it is absent.
    Slot& slot(Member member);
    void erase(Member member);

    // These give an empty value for an absent member.
    const std::string& text(Member member) const;
    std::vector<std::uint32_t> numbers(Member member) const;
    const std::vector<Node>& tables(Member member) const;

    void setNumbers(Member member, const std::vector<std::uint32_t>& numbers);

    /// About what it takes in a file.
    std::uint64_t byteCount() const;

    bool operator==(const Node&) const = default;
};

/// Verifies all of the buffer against the schema. Throws InputError, without a place, where it does not fit.
Node readFlatBuffer(const std::string& bytes, const TableSchema& root);

std::string writeFlatBuffer(const Node& node, const TableSchema& root);

} // namespace ndtune::mnn
