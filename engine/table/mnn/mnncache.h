#pragma once

#include "engine/table/format.h"
#include "engine/table/layout.h"
#include "engine/table/mnn/mnnnode.h"

namespace ndtune::mnn {

/// What one device has in a cache.
struct Backend {
    std::string device; ///< as its rows name it. A second back end of the same name gets " #2".
    Node node;
};

/// A cache as it was read. A save takes the tunings from the table's rows, and all else from here.
struct Cache : TableLayout {
    Cache(const TableFormat& ofFormat, const CacheSchema& ofSchema) : TableLayout(ofFormat), schema(&ofSchema) {}

    const CacheSchema* schema;
    Node root; ///< without what the back ends hold
    std::vector<Backend> backends;

    /// Adds the binaries, GEMM rows and operators that this one lacks. Throws InputError for another schema.
    void add(const Cache& other);
    std::vector<TableContent> contents() const;
};

inline const Cache& cacheOf(const Table& table)
{
    return static_cast<const Cache&>(*table.layout());
}

/// Throws InputError unless the bytes fit exactly one schema.
ParsedTable readCache(const TableSource& source, const TableFormat& format);

/// Throws Error for a row that MNN could not use.
std::string writeCache(const Table& table);

/// Throws InputError without a place.
Row rowOfTuning(const Node& tuning, const Backend& backend);

} // namespace ndtune::mnn

namespace ndtune {

const TableFormat& mnnFormat();

} // namespace ndtune
