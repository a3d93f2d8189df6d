#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/globalkey.h"
#include "engine/table/mnn/mnncache.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

namespace ndtune::mnn {

namespace {

/// The row written over the tuning that it came from, or over an empty one. What has not changed keeps its bytes.
Node tuningOf(const Row& row, Node tuning, const Row& old, const CacheSchema& schema)
{
    const GlobalKey key = GlobalKey::parse(row.key).value();
    if (tuning.slots.empty() || row.lws != old.lws) {
        auto numbers = tuning.numbers(Member::LocalSize);
        numbers.resize(std::max<std::size_t>(numbers.size(), key.gws.size() == 3 ? 4 : key.gws.size()), 1);
        for (std::size_t axis = 0; axis < std::min(key.gws.size(), row.lws.size()); ++axis)
            numbers[axis] = static_cast<std::uint32_t>(row.lws[axis]);
        tuning.setNumbers(Member::LocalSize, numbers);
        tuning.slot(Member::Name).bytes = key.name;
        tuning.setNumbers(Member::GlobalSize, key.gws);
    }
    if (row.timeMs != old.timeMs)
        tuning.setNumbers(Member::Microseconds, {static_cast<std::uint32_t>(std::llround(row.timeMs * 1000))});
    if (schema.hasHashes && row.program != old.program)
        tuning.slot(Member::Program).bytes = row.program;
    if (schema.hasHashes && row.sourceHash != old.sourceHash)
        tuning.slot(Member::Md5).bytes = row.sourceHash;
    return tuning;
}

void replaceTunings(Backend& backend, const std::vector<const Row*>& rows, const CacheSchema& schema)
{
    std::map<std::string, std::deque<const Node*>> originals;
    for (const Node& tuning : backend.node.tables(Member::Tunings))
        originals[rowOfTuning(tuning, backend).key].push_back(&tuning);
    std::vector<Node> tunings;
    for (const Row* row : rows) {
        if (auto& left = originals[row->key]; !left.empty()) {
            tunings.push_back(tuningOf(*row, *left.front(), rowOfTuning(*left.front(), backend), schema));
            left.pop_front();
        } else if (schema.hasHashes && (row->program.empty() || row->sourceHash.empty())) {
            throw Error(formatText("{} drops a row without its program's name and md5, and {} has none",
                                   schema.releases, inQuotes(row->key)));
        } else {
            tunings.push_back(tuningOf(*row, {}, {}, schema));
        }
    }
    if (!tunings.empty() || backend.node.find(Member::Tunings))
        backend.node.slot(Member::Tunings).tables = std::move(tunings);
}

/// For a row of a device that the cache does not have yet.
Backend newBackend(const Row& row, const Cache& cache)
{
    if (row.device.empty() == cache.schema->hasBackends)
        throw Error(formatText("in a cache of {} a row names {} device, and {} does not fit", cache.schema->releases,
                               cache.schema->hasBackends ? "its" : "no", inQuotes(rowTitle(row))));
    Backend backend{row.device};
    backend.node.slot(Member::Device).bytes = row.device;
    if (!row.driver.empty())
        backend.node.slot(Member::Driver).bytes = row.driver;
    if (!cache.backends.empty())
        backend.node.slot(Member::MnnVersion).bytes = cache.backends[0].node.text(Member::MnnVersion);
    if (cache.schema->hasBackends && !cache.schema->hasHashes && cache.backends.empty())
        throw Error(formatText("the cache no longer has the version that {} needs for a row", cache.schema->releases));
    return backend;
}

} // namespace

std::string writeCache(const Table& table)
{
    const Cache& cache = cacheOf(table);
    std::vector<Backend> backends = cache.backends;
    std::map<std::string, std::vector<const Row*>> rows;
    for (const Backend& backend : backends)
        rows[backend.device];
    for (const auto& entry : table.entries()) {
        if (!rows.contains(entry->row.device))
            backends.push_back(newBackend(entry->row, cache));
        rows[entry->row.device].push_back(&entry->row);
    }
    Node root = cache.root;
    for (Backend& backend : backends) {
        replaceTunings(backend, rows[backend.device], *cache.schema);
        if (cache.schema->hasBackends)
            root.slot(Member::Backends).tables.push_back(std::move(backend.node));
        else
            std::ranges::move(backend.node.slots, std::back_inserter(root.slots));
    }
    return writeFlatBuffer(root, *cache.schema->root);
}

} // namespace ndtune::mnn
