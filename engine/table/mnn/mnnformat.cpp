#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/globalkey.h"
#include "engine/table/mnn/mnncache.h"

#include <algorithm>
#include <limits>
#include <set>

namespace ndtune::mnn {

namespace {

class MnnFormat : public TableFormat {
public:
    using TableFormat::TableFormat;

    bool recognises(const TableSource& source) const override
    {
        // A cache starts with the offset of its root, which is small. No text, not even UTF-16, starts like that.
        const std::string& bytes = source.content;
        return bytes.size() >= 4 && bytes[0] != 0 && bytes[0] % 4 == 0 && bytes.compare(1, 3, "\0\0\0", 3) == 0;
    }

    ParsedTable read(TableSource source) const override { return readCache(source, *this); }

    std::string write(const Table& table, const PieceSink& sink) const override
    {
        const std::string bytes = writeCache(table);
        try {
            readCache({"", bytes}, *this);
        } catch (const InputError& error) {
            throw Error("the cache is not saved, because it could not be read back: it " + error.cause());
        }
        sink(bytes);
        return formatText("{} can read it", cacheOf(table).schema->releases);
    }

    std::shared_ptr<const TableLayout> freshLayout(const std::vector<const Table*>& sources) const override
    {
        std::shared_ptr<Cache> cache;
        bool namesDevices = true;
        for (const Table* source : sources) {
            if (&source->format() != this)
                namesDevices = namesDevices && (source->size() == 0 || !source->row(0).device.empty());
            else if (cache)
                cache->add(cacheOf(*source));
            else
                cache = std::make_shared<Cache>(cacheOf(*source));
        }
        const auto schemas = cacheSchemas();
        return cache ? cache : std::make_shared<Cache>(*this, namesDevices ? schemas.front() : schemas.back());
    }

    std::vector<TableContent> contents(const Table& table) const override { return cacheOf(table).contents(); }

    std::shared_ptr<const TableLayout> trimmedLayout(const Table& table, const Trim& trim) const override
    {
        auto cache = std::make_shared<Cache>(cacheOf(table));
        std::erase_if(cache->backends, [&](const Backend& backend) { return trim.drops(backend.device); });
        for (Backend& backend : cache->backends) {
            if (trim.binaries)
                backend.node.erase(Member::Binaries);
        }
        return cache;
    }

    Row newRow(const Table& table, const std::string& key, const std::string& device) const override
    {
        // Only MNN knows a kernel's program and its md5, so they come from a row of the kernel at another global size.
        const auto wanted = GlobalKey::parse(key);
        std::set<std::string> devices;
        Row row{.key = key};
        for (const auto& entry : table.entries()) {
            const Row& other = entry->row;
            if (wanted && GlobalKey::parse(other.key)->name == wanted->name &&
                (device.empty() || other.device == device) && devices.insert(other.device).second)
                row = other;
        }
        if (devices.empty())
            throw InputError(
                formatText("the cache has no row {}, nor one of that kernel at another global size to take "
                           "the program and its md5 from; 'ndtune table show' lists the keys",
                           inQuotes(key)));
        if (devices.size() > 1)
            throw InputError("the cache has that kernel for several devices; choose one with --device");
        row.key = key;
        return row;
    }

    std::vector<ReaderVerdict> checkFile(std::string_view bytes, const Table& table,
                                         const std::optional<AclRelease>& release,
                                         std::vector<Finding>& findings) const override
    {
        const CacheSchema& schema = *cacheOf(table).schema;
        for (const auto& entry : table.entries()) {
            if (schema.hasHashes && (entry->row.program.empty() || entry->row.sourceHash.empty()))
                findings.push_back({Finding::Level::Warning, "voided",
                                    rowTitle(entry->row) + ": MNN drops a row without its program's name and md5"});
        }
        TableFormat::checkFile(bytes, table, release, findings);
        return {{std::string(schema.releases)}};
    }

protected:
    void fit(Row& row, const Row* replaced) const override
    {
        const auto key = GlobalKey::parse(row.key);
        if (!key)
            throw InputError("the key " + inQuotes(row.key) +
                             " does not end in _global_ and a global size, as the key of an MNN row does");
        key->fit(row);
        if (!(row.timeMs >= 0 && row.timeMs * 1000 < std::numeric_limits<std::uint32_t>::max() + 0.5))
            throw InputError(formatText("{} ms is not a time that MNN can store", row.timeMs));
        if (!replaced)
            return;
        // MNN needs these even of a typed row. Among a convolution's variants it runs the one with the least time.
        if (row.timeMs == 0)
            row.timeMs = replaced->timeMs;
        for (const auto member : {&Row::driver, &Row::sourceHash, &Row::program}) {
            if ((row.*member).empty())
                row.*member = replaced->*member;
        }
    }
};

} // namespace

} // namespace ndtune::mnn

namespace ndtune {

const TableFormat& mnnFormat()
{
    static const TableFormat* format =
        new mnn::MnnFormat({.name = "mnn",
                            .title = "MNN's OpenCL cache",
                            .application = "MNN",
                            .readers = "MNN reads it, where the programs' md5s are those of its own release",
                            .fields = {Field::Device, Field::GlobalSize, Field::Measurement},
                            .fixedFields = {Field::GlobalSize},
                            .isBinary = true,
                            .takesOurKeys = false,
                            .padsGlobalSize = true});
    return *format;
}

} // namespace ndtune
