#include "engine/embed/rowstore.h"

#include "engine/base/format.h"
#include "engine/opencl/deviceinfo.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"
#include "engine/table/key.h"
#include "engine/table/keyparts.h"
#include "engine/table/stale.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

namespace ndtune::embed {

namespace {

/// An answer that this thread has had. Even an uncontended lock costs more than the rest of a look-up.
struct Remembered {
    std::uint64_t version = 0;
    cl_device_id device = nullptr;
    std::string configId;
    RowStore::Answer answer;
};

constexpr int rememberedBits = 10;

/// Quick rather than good: a collision only costs a look-up under the lock.
std::size_t placeOf(std::string_view configId, const void* store, cl_device_id device)
{
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    std::uint64_t hash = reinterpret_cast<std::uintptr_t>(store) ^ reinterpret_cast<std::uintptr_t>(device);
    std::uint64_t word = 0;
    if (configId.size() < sizeof word) {
        std::memcpy(&word, configId.data(), configId.size());
    } else {
        for (std::size_t at = 0; at + sizeof word < configId.size(); at += sizeof word) {
            std::memcpy(&word, configId.data() + at, sizeof word);
            hash = std::rotl(hash, 13) + word;
        }
        std::memcpy(&word, configId.data() + configId.size() - sizeof word, sizeof word);
    }
    hash = (std::rotl(hash, 13) + word) * golden;
    return static_cast<std::size_t>((hash ^ hash >> 32) * golden >> (64 - rememberedBits));
}

} // namespace

void RowStore::markChanged()
{
    static std::atomic<std::uint64_t> versions;
    m_version = ++versions;
}

RowStore::Answer RowStore::lookUp(std::string_view configId, cl_device_id device)
{
    // Trivial, so that they still tell the truth to a launch from a static object's destructor.
    thread_local Remembered* remembered = nullptr;
    thread_local bool gone = false;
    if (!remembered) {
        struct Owner {
            std::vector<Remembered> slots{1 << rememberedBits};
            ~Owner() { remembered = nullptr, gone = true; }
        };
        if (gone)
            return lookUpShared(configId, device);
        thread_local Owner owner;
        remembered = owner.slots.data();
    }
    Remembered& slot = remembered[placeOf(configId, this, device)];
    const std::uint64_t version = m_version.load(std::memory_order_acquire);
    if (slot.version != version || slot.device != device || slot.configId != configId)
        slot = {version, device, std::string(configId), lookUpShared(configId, device)};
    return slot.answer;
}

RowStore::Device& RowStore::deviceFor(cl_device_id id)
{
    for (Device& device : m_devices) {
        if (device.id.get() == id)
            return device;
    }
    require(clRetainDevice(id), "using the device");
    return m_devices.emplace_back(Device{OwnedDevice(id), queryDevice(id)});
}

RowStore::Answer RowStore::lookUpShared(std::string_view configId, cl_device_id id)
{
    {
        const std::shared_lock lock(m_mutex);
        for (const Device& device : m_devices) {
            if (device.id.get() != id)
                continue;
            if (const auto known = device.answers.find(configId); known != device.answers.end())
                return known->second;
        }
    }
    const std::unique_lock lock(m_mutex);
    Device& device = deviceFor(id);
    Answer answer{.takesWbsm = device.info.batchSizeModifier};
    if (const Row* row = m_table.find(tableKey(std::string(configId), device.info, m_release), device.info.name)) {
        answer.kind = row->lws == driverChoice || volume(row->lws) > 0 ? Answer::Kind::Found : Answer::Kind::Unusable;
        answer.setting = {toLocal(row->lws), row->wbsm};
        answer.isStale = whyStale(*row, {.driver = device.info.driver}).has_value();
    }
    answer.hasRule = answer.kind == Answer::Kind::Missing && !m_rules.empty() &&
                     m_rules.covers(tableKey(std::string(configId), device.info, m_release));
    // A rule serves any number of config ids, which must not all be kept.
    constexpr std::size_t maxAnswers = 1 << 16;
    if (answer.hasRule && device.answers.size() >= maxAnswers)
        std::erase_if(device.answers, [](const auto& entry) { return entry.second.hasRule; });
    return device.answers.emplace(configId, answer).first->second;
}

RowStore::Answer RowStore::applyRule(std::string_view configId, cl_device_id id, const Size3& gws)
{
    const std::unique_lock lock(m_mutex);
    Device& device = deviceFor(id);
    Answer answer{.takesWbsm = device.info.batchSizeModifier, .hasRule = true, .ruleGws = gws};
    const Row* row = m_rules.find(tableKey(std::string(configId), device.info, m_release), device.info.name, gws);
    if (const auto lws = row != nullptr && row->parameters.empty() ? localSizeByRule(*row, gws) : std::nullopt) {
        answer.kind = Answer::Kind::Found;
        answer.setting = {toLocal(*lws), row->wbsm};
    }
    // Another thread may have given the id a row meanwhile.
    if (const auto known = device.answers.find(configId); known != device.answers.end() && known->second.hasRule) {
        known->second = answer;
        markChanged();
    }
    return answer;
}

void RowStore::markUnusable(std::string_view configId, cl_device_id id)
{
    const std::unique_lock lock(m_mutex);
    Device& device = deviceFor(id);
    device.answers[std::string(configId)] = {Answer::Kind::Unusable, {}, device.info.batchSizeModifier};
    markChanged();
}

std::optional<std::string> RowStore::takeWhyStale(std::string_view configId, cl_device_id id)
{
    const std::unique_lock lock(m_mutex);
    Device& device = deviceFor(id);
    const auto known = device.answers.find(configId);
    const Row* row = m_table.find(tableKey(std::string(configId), device.info, m_release), device.info.name);
    if (row == nullptr || known == device.answers.end() || !std::exchange(known->second.isStale, false))
        return std::nullopt;
    markChanged();
    return formatText("the row {} is stale: {}", row->key, *whyStale(*row, {.driver = device.info.driver}));
}

DeviceInfo RowStore::deviceInfo(cl_device_id device)
{
    const std::unique_lock lock(m_mutex);
    return deviceFor(device).info;
}

std::string RowStore::key(std::string_view configId, cl_device_id device)
{
    return tableKey(std::string(configId), deviceInfo(device), m_release);
}

std::optional<Row> RowStore::find(std::string_view configId, cl_device_id device)
{
    const std::unique_lock lock(m_mutex);
    const DeviceInfo& info = deviceFor(device).info;
    const Row* row = m_table.find(tableKey(std::string(configId), info, m_release), info.name);
    return row ? std::optional(*row) : std::nullopt;
}

std::vector<Row> RowStore::rows() const
{
    const std::shared_lock lock(m_mutex);
    return m_table.rowsInEffect();
}

void RowStore::insert(const Row& row)
{
    m_table.put(row);
    if (!row.device.empty())
        m_deviceNames.insert(row.device);
}

void RowStore::forget()
{
    m_rules = RuleIndex(m_table);
    for (Device& device : m_devices)
        device.answers.clear();
    markChanged();
}

void RowStore::put(const Row& row)
{
    const std::unique_lock lock(m_mutex);
    insert(row);
    for (const std::string& name : m_deviceNames) {
        if (!row.device.empty() || !m_table.indexOf(row.key, name))
            continue;
        Row own = row;
        own.device = name;
        m_table.put(own);
    }
    if (!m_rules.empty())
        m_rules = RuleIndex(m_table);
    // Before ACL 19.08 the key is the config id.
    for (Device& device : m_devices) {
        device.answers.erase(row.key);
        device.answers.erase(std::string(splitEnding(row.key).configId));
    }
    markChanged();
}

void RowStore::replaceAll(const std::vector<Row>& rows)
{
    Table table;
    for (const Row& row : rows)
        table.put(row);
    const std::unique_lock lock(m_mutex);
    m_table = std::move(table);
    for (const Row& row : rows)
        m_deviceNames.insert(row.device);
    m_replacesFile = true;
    forget();
}

void RowStore::addMissing(const Table& table)
{
    const std::unique_lock lock(m_mutex);
    std::vector<Row> missing;
    for (std::size_t index = 0; index < table.size(); ++index) {
        const Row& row = table.row(index);
        // The application launches its own kernel, so a size for a rewritten one is of no use to it.
        if (table.isInEffect(index) && !row.rewrite && !m_table.find(row.key, row.device))
            missing.push_back(jsonFormat().fitted(row));
    }
    for (const Row& row : missing)
        insert(row);
    forget();
}

std::string RowStore::save(const std::string& path)
{
    const bool replacing = m_replacesFile;
    std::string said = updateTable(path, [&](Table& file) {
        if (!file.format().takesOurKeys)
            throw Error(formatText("cannot save into {}: it is {}", path, file.format().title));
        // The rows are taken under the file's lock, so that of two saves the later has the newer ones.
        const std::vector<Row> own = rows();
        const bool needsWbsm = std::ranges::any_of(own, [](const Row& row) { return row.wbsm != 0; });
        if (replacing)
            file = Table(file.format());
        if (needsWbsm && !file.format().holds(Field::Wbsm))
            file = convert(file, file.format().widenedFor(Field::Wbsm)).table;
        // An ACL table has one row for a key, and a device's own row is the one that was in use.
        for (const bool named : {false, true}) {
            for (const Row& row : own) {
                if (row.device.empty() != named)
                    file.put(row);
            }
        }
    });
    if (replacing)
        m_replacesFile = false;
    return said;
}

} // namespace ndtune::embed
