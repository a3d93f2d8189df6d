#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/globalkey.h"
#include "engine/table/mnn/mnncache.h"

#include <algorithm>
#include <map>
#include <utility>

namespace ndtune::mnn {

namespace {

/// A cache has no mark of its version, so each schema is tried.
Cache readWithOnlySchema(const std::string& bytes, const TableFormat& format)
{
    std::vector<Cache> fitting;
    std::vector<std::string> causes;
    for (const CacheSchema& schema : cacheSchemas()) {
        try {
            Node root = readFlatBuffer(bytes, *schema.root);
            fitting.emplace_back(format, schema).root = std::move(root);
        } catch (const InputError& error) {
            causes.push_back(formatText("for {}, {}", schema.releases, error.cause()));
        }
    }
    if (fitting.empty())
        throw InputError("is not text, and as an MNN cache it is truncated, damaged or of an unknown layout: " +
                         join(causes, "; "));
    const auto isEmpty = [](const Node::Slot& slot) { return slot.tables.empty(); };
    if (fitting.size() > 1 && !std::ranges::all_of(fitting[0].root.slots, isEmpty))
        throw InputError(formatText("fits the cache layouts of both {} and {}, so its rows cannot be told",
                                    fitting[0].schema->releases, fitting[1].schema->releases));
    return std::move(fitting[0]);
}

void separateBackends(Cache& cache)
{
    if (!cache.schema->hasBackends) {
        Node& only = cache.backends.emplace_back(Backend{"", std::exchange(cache.root, {})}).node;
        if (only.find(Member::Operators))
            cache.root.slot(Member::Operators).tables = std::move(only.slot(Member::Operators).tables);
        only.erase(Member::Operators);
    } else if (cache.root.find(Member::Backends)) {
        std::map<std::string, int> uses;
        for (Node& node : std::exchange(cache.root.slot(Member::Backends).tables, {})) {
            const std::string name = node.text(Member::Device);
            std::string device = name;
            while (uses[device]++ > 0)
                device = formatText("{} #{}", name, uses[name]++);
            cache.backends.push_back({std::move(device), std::move(node)});
        }
    }
}

} // namespace

Row rowOfTuning(const Node& tuning, const Backend& backend)
{
    const GlobalKey key{tuning.text(Member::Name), tuning.numbers(Member::GlobalSize)};
    if (key.gws.empty())
        throw InputError("the tuning " + inQuotes(key.name) + " has no global size");
    // A local size of three dimensions has a fourth number, which is 1.
    auto lws = tuning.numbers(Member::LocalSize);
    lws.resize(std::min(lws.size(), key.gws.size()));
    const auto time = tuning.numbers(Member::Microseconds);
    Row row{.key = key.text(),
            .lws = localSizeOf(lws),
            .device = backend.device,
            .driver = backend.node.text(Member::Driver),
            .sourceHash = tuning.text(Member::Md5),
            .timeMs = time.empty() ? 0 : time[0] / 1000.0,
            .program = tuning.text(Member::Program)};
    return mnnFormat().fitted(std::move(row));
}

ParsedTable readCache(const TableSource& source, const TableFormat& format)
{
    try {
        auto cache = std::make_shared<Cache>(readWithOnlySchema(source.content, format));
        separateBackends(*cache);
        Table::Entries entries;
        for (const Backend& backend : cache->backends) {
            for (const Node& tuning : backend.node.tables(Member::Tunings))
                entries.push_back(makeEntry(rowOfTuning(tuning, backend)));
        }
        return {Table(std::move(cache), std::move(entries))};
    } catch (const InputError& error) {
        throw InputError(source.name, 0, error.cause());
    }
}

} // namespace ndtune::mnn
