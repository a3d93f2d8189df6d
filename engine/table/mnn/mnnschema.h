#pragma once

#include <span>
#include <string_view>

namespace ndtune::mnn {

/// What a slot of MNN's cache means. Releases have put these in different slots.
enum class Member {
    Backends,
    Operators,
    MnnVersion,
    Device,
    Driver,
    Binaries,
    Tunings,
    Gemms,
    Presets,
    Name, ///< a tuning's key, or the name of an operator or a preset
    GlobalSize,
    LocalSize,
    Microseconds,
    Program,
    Md5,
    Code,
    Kernel,
    Options,
    GemmShape,
    GemmParameters,
    Number,
    Inputs,
    Outputs,
    Shape,
};

struct TableSchema;

struct SlotSchema {
    /// Every number in a cache has 32 bits.
    enum class Type { Number, Numbers, Bytes, Text, Tables };

    Member member;
    Type type;
    const TableSchema* element = nullptr; ///< with Tables
    bool required = false;
};

struct TableSchema {
    std::string_view title; ///< "a tuning"
    std::span<const SlotSchema> slots;
};

/// The tables of a cache, as some releases of MNN write them.
struct CacheSchema {
    std::string_view releases;
    const TableSchema* root;
    bool hasBackends; ///< else the root holds one device's rows itself, without its name
    bool hasHashes;   ///< a tuning has its program's name and md5
};

/// The newest first. resources/schemas/mnncache.fbs says the same for flatc.
std::span<const CacheSchema> cacheSchemas();

} // namespace ndtune::mnn
