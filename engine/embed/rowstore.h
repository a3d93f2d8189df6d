#pragma once

#include "engine/base/aclrelease.h"
#include "engine/base/device.h"
#include "engine/embed/clcalls.h"
#include "engine/table/rulelookup.h"
#include "engine/table/table.h"

#include <atomic>
#include <set>
#include <shared_mutex>
#include <unordered_map>

namespace ndtune::embed {

/// A tuner's rows, safe across threads. What a config id gives on a device is remembered, so that a launch neither
/// builds a key, allocates nor locks.
class RowStore {
public:
    struct Answer {
        /// Unusable: the search failed, or the row is partly zero. The hint is launched.
        enum class Kind { Missing, Found, Unusable };
        Kind kind = Kind::Missing;
        Setting setting;
        bool takesWbsm = false;
        bool isStale = false; ///< until takeWhyStale has said so
        bool hasRule = false; ///< it has no row of its own, and a rule has its key
        Size3 ruleGws{};      ///< the global size for which applyRule gave this answer
    };

    explicit RowStore(std::optional<AclRelease> release) : m_release(release) { markChanged(); }

    const std::optional<AclRelease>& release() const { return m_release; }
    Answer lookUp(std::string_view configId, cl_device_id device);
    /// For an answer that has a rule: Found where the rule serves that global size, and else Missing.
    Answer applyRule(std::string_view configId, cl_device_id device, const Size3& gws);
    void markUnusable(std::string_view configId, cl_device_id device);

    /// Where the row was measured with another driver, says so to one caller.
    std::optional<std::string> takeWhyStale(std::string_view configId, cl_device_id device);

    DeviceInfo deviceInfo(cl_device_id device);
    std::string key(std::string_view configId, cl_device_id device);
    std::optional<Row> find(std::string_view configId, cl_device_id device);
    std::vector<Row> rows() const;

    /// A row without a device takes the place of every device's.
    void put(const Row& row);
    void replaceAll(const std::vector<Row>& rows);
    void addMissing(const Table& table);
    /// Returns a sentence for the user.
    std::string save(const std::string& path);

private:
    struct TextHash {
        using is_transparent = void;
        std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
    };
    struct Device {
        OwnedDevice id; ///< retained, so that no other device gets its address
        DeviceInfo info;
        std::unordered_map<std::string, Answer, TextHash, std::equal_to<>> answers;
    };

    Answer lookUpShared(std::string_view configId, cl_device_id device);

    // These need the lock for writing.
    void markChanged();
    Device& deviceFor(cl_device_id id);
    void insert(const Row& row);
    void forget();

    const std::optional<AclRelease> m_release;
    mutable std::shared_mutex m_mutex;
    Table m_table;
    RuleIndex m_rules;
    std::set<std::string> m_deviceNames; ///< that the rows have had
    std::vector<Device> m_devices;
    std::atomic<std::uint64_t> m_version; ///< no other store, and no other state of this one, has it
    std::atomic<bool> m_replacesFile = false;
};

} // namespace ndtune::embed
