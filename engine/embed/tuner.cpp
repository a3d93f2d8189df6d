#include "engine/embed/tuner.h"

#include "engine/base/format.h"
#include "engine/embed/livedispatch.h"
#include "engine/embed/queuesearch.h"
#include "engine/embed/rowstore.h"
#include "engine/table/formats.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <filesystem>
#include <mutex>

namespace ndtune {

using namespace embed;

namespace {

using Kind = RowStore::Answer::Kind;

bool isTunable(std::string_view configId)
{
    return !configId.empty() && configId != Tuner::noTuneId;
}

/// {64} and {16, 16} leave zeros where OpenCL reads nothing, but a row needs ones.
Tuner::Local completed(const Tuner::Local& hint)
{
    if (hint[0] == 0)
        return {};
    return {hint[0], std::max<std::size_t>(hint[1], 1), std::max<std::size_t>(hint[2], 1)};
}

Row toRow(const Tuner::Entry& entry)
{
    Row row{.key = entry.key, .lws = toSize3(entry.local), .wbsm = entry.wbsm, .device = entry.device};
    if (row.lws != driverChoice && volume(row.lws) == 0)
        throw InputError(formatText("the local size {} of {} is partly zero; write 1 for an unused dimension",
                                    toString(row.lws), row.key));
    for (const auto& [name, value] : entry.parameters)
        row.parameters[name] = parseValue(value);
    return row;
}

Tuner::Entry toEntry(const Row& row)
{
    Tuner::Entry entry{row.key, toLocal(row.lws), row.wbsm, row.device};
    for (const auto& [name, value] : row.parameters)
        entry.parameters[name] = toString(value);
    return entry;
}

} // namespace

class Tuner::Implementation {
public:
    explicit Implementation(Options options)
        : store(options.aclRelease.empty() ? std::nullopt : std::optional(parseAclRelease(options.aclRelease))),
          mode(options.mode), tunesNewKernels(options.tuneNewKernels), m_options(std::move(options))
    {
    }

    /// A rule can only serve a launch whose global size is known beforehand.
    RowStore::Answer lookUp(std::string_view configId, cl_device_id device, const Range* global)
    {
        const RowStore::Answer answer = store.lookUp(configId, device);
        if (answer.hasRule && global != nullptr && answer.ruleGws != toSize3(global->size))
            return store.applyRule(configId, device, toSize3(global->size));
        return answer;
    }

    /// A template, so that the launch of a known kernel goes through no std::function.
    template <typename Launcher>
    cl_int enqueue(std::string_view configId, cl_command_queue queue, const Launcher& launcher, const Local& hint,
                   const Range* global)
    {
        cl_device_id device = nullptr;
        if (const cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr))
            return status;
        auto answer = isTunable(configId) ? lookUp(configId, device, global) : RowStore::Answer{Kind::Unusable};
        if (answer.kind == Kind::Missing && tunesNewKernels) {
            if (!tune(configId, queue, device, launcher, hint))
                return CL_OUT_OF_RESOURCES;
            answer = store.lookUp(configId, device);
        }
        if (answer.isStale) {
            if (const auto why = store.takeWhyStale(configId, device))
                log("warning: " + *why);
        }

        LiveDispatch dispatch(queue, answer.kind == Kind::Found ? answer.setting : Setting{hint}, hint,
                              answer.takesWbsm);
        const cl_int status = launcher(dispatch);
        if (!dispatch.rowFailed())
            return status;
        reportFallback(configId, device, answer.setting.local, hint);
        LiveDispatch fallback(queue, {hint}, hint, answer.takesWbsm);
        return dispatch.needsAnotherCall() ? launcher(fallback) : status;
    }

    void log(const std::string& line) const
    {
        if (m_options.log)
            m_options.log(line);
    }

    RowStore store;
    std::atomic<Mode> mode;
    std::atomic<bool> tunesNewKernels;

private:
    /// False where the outputs are no longer what the application left in them.
    bool tune(std::string_view configId, cl_command_queue queue, cl_device_id device, const Callback& callback,
              const Local& hint)
    {
        // Two searches at once would spoil each other's times, and the one before may have been for this key.
        const std::lock_guard lock(m_searching);
        if (store.lookUp(configId, device).kind != Kind::Missing)
            return true;
        QueueSearch request{store.key(configId, device), store.deviceInfo(device), hint, m_options, store.release()};
        request.options.mode = mode;
        try {
            jsonFormat().fitted({request.key});
            store.put(searchOnQueue(request, queue, callback));
            return true;
        } catch (const CallbackThrew& thrown) {
            std::rethrow_exception(thrown.exception);
        } catch (const Error& error) {
            log(formatText("warning: {} is not tuned: {}", request.key, error.what()));
            store.markUnusable(configId, device);
            return dynamic_cast<const RestoreFailed*>(&error) == nullptr;
        }
    }

    void reportFallback(std::string_view configId, cl_device_id device, const Local& local, const Local& hint)
    {
        const std::string key = store.key(configId, device);
        {
            const std::lock_guard lock(m_reporting);
            if (!m_reported.insert(key).second)
                return;
        }
        log(formatText("warning: {} cannot be launched with its row's {}, so it gets {}", key, toString(toSize3(local)),
                       toString(toSize3(hint))));
    }

    const Options m_options;
    std::recursive_mutex m_searching; ///< a callback may launch another kernel through the tuner
    std::mutex m_reporting;
    std::set<std::string> m_reported;
};

Tuner::Tuner() : Tuner(Options()) {}

Tuner::Tuner(Options options) : m_implementation(std::make_unique<Implementation>(std::move(options))) {}

Tuner::~Tuner() = default;

cl_int Tuner::enqueue(std::string_view configId, cl_command_queue queue, cl_kernel kernel, const Range& global,
                      Outputs outputs, const Local& hint, cl_event* event)
{
    const auto launch = [&](auto& dispatch) {
        for (const Output& output : outputs)
            dispatch.writes(output);
        return dispatch.enqueue(kernel, global, {}, {}, dispatch.isTrial() ? nullptr : event);
    };
    return m_implementation->enqueue(configId, queue, launch, completed(hint), &global);
}

cl_int Tuner::enqueue(std::string_view configId, cl_command_queue queue, const Callback& callback, const Local& hint)
{
    return m_implementation->enqueue(configId, queue, callback, completed(hint), nullptr);
}

Tuner::Local Tuner::suggest(std::string_view configId, cl_device_id device, cl_kernel kernel, const Range& global) const
{
    RowStore& store = m_implementation->store;
    if (const auto answer =
            isTunable(configId) ? m_implementation->lookUp(configId, device, &global) : RowStore::Answer();
        answer.kind == Kind::Found)
        return answer.setting.local;
    return toLocal(heuristicSize(store.deviceInfo(device), queryKernel(kernel, device), toSize3(global.size)));
}

Tuner::Mode Tuner::mode() const
{
    return m_implementation->mode;
}

void Tuner::setMode(Mode mode)
{
    m_implementation->mode = mode;
}

bool Tuner::tunesNewKernels() const
{
    return m_implementation->tunesNewKernels;
}

void Tuner::setTuneNewKernels(bool on)
{
    m_implementation->tunesNewKernels = on;
}

std::string Tuner::key(std::string_view configId, cl_device_id device) const
{
    return m_implementation->store.key(configId, device);
}

std::optional<Tuner::Entry> Tuner::find(std::string_view configId, cl_device_id device) const
{
    const auto row = m_implementation->store.find(configId, device);
    return row ? std::optional(toEntry(*row)) : std::nullopt;
}

void Tuner::add(const Entry& entry)
{
    m_implementation->store.put(toRow(entry));
}

std::vector<Tuner::Entry> Tuner::exportRows() const
{
    std::vector<Entry> entries;
    for (const Row& row : m_implementation->store.rows())
        entries.push_back(toEntry(row));
    return entries;
}

void Tuner::importRows(const std::vector<Entry>& entries)
{
    std::vector<Row> rows;
    for (const Entry& entry : entries)
        rows.push_back(toRow(entry));
    m_implementation->store.replaceAll(rows);
}

bool Tuner::load(const std::string& path)
{
    if (std::error_code error; !std::filesystem::exists(path, error) && !error)
        return false;
    std::vector<std::string> warnings;
    m_implementation->store.addMissing(readTable(path, &warnings));
    for (const auto& warning : warnings)
        m_implementation->log("warning: " + warning);
    return true;
}

void Tuner::save(const std::string& path)
{
    m_implementation->log(m_implementation->store.save(path));
}

} // namespace ndtune
