#include "engine/session/campaign.h"

#include "engine/base/format.h"
#include "engine/remote/runnerclient.h"
#include "engine/session/rows.h"
#include "engine/session/target.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>

namespace ndtune {

namespace {

/// The targets that are left, and what has come of the others.
class Dispatcher {
public:
    Dispatcher(const Campaign& campaign, RunObserver& observer)
        : m_campaign(campaign), m_observer(observer), m_runs(campaign.targets.size()), m_alive(campaign.devices.size())
    {
        for (std::size_t index = 0; index < campaign.targets.size(); ++index)
            m_waiting.push_back(index);
    }

    void stop() { m_stop.request_stop(); }

    void work(std::size_t device)
    {
        Listener listener(*this);
        Session session(m_campaign.devices[device], listener);
        TuneOptions options = m_campaign.options;
        if (device > 0 && !options.journal.empty())
            options.journal += "." + std::to_string(device + 1);
        while (const auto index = take()) {
            try {
                listener.runs = &m_runs[*index];
                const auto table =
                    m_campaign.table.empty() ? std::nullopt : std::optional(readTableOrNew(m_campaign.table));
                session.tune(m_campaign.targets[*index], options, table ? &*table : nullptr, m_stop.get_token());
                release(std::nullopt);
            } catch (const DeviceLost& lost) {
                return giveUp(*index, lost.what());
            } catch (const Stopped&) {
                release(std::nullopt);
            } catch (...) {
                fail();
                release(std::nullopt);
            }
        }
    }

    CampaignResult result()
    {
        CampaignResult result{.error = m_error};
        for (auto& runs : m_runs)
            std::move(runs.begin(), runs.end(), std::back_inserter(result.runs));
        return result;
    }

private:
    /// Passes one device's events on, and saves each result.
    struct Listener : RunObserver {
        explicit Listener(Dispatcher& dispatcher) : owner(dispatcher) {}

        template <typename... Parameters, typename... Arguments>
        void tell(void (RunObserver::*event)(Parameters...), const Arguments&... arguments)
        {
            const std::lock_guard lock(owner.m_telling);
            (owner.m_observer.*event)(arguments...);
        }
        void started(const RunInfo& info) override { tell(&RunObserver::started, info); }
        void measured(const Measurement& measurement, bool resumed) override
        {
            tell(&RunObserver::measured, measurement, resumed);
        }
        void progressed(const Progress& progress) override { tell(&RunObserver::progressed, progress); }
        void noted(Severity severity, const std::string& text) override { tell(&RunObserver::noted, severity, text); }
        void finished(const Run& run) override
        {
            // A target that another device began may have results already.
            std::erase_if(*runs, [&](const Run& earlier) {
                return earlier.info.key == run.info.key && run.result->verdict != Verdict::FromTable;
            });
            if (std::none_of(runs->begin(), runs->end(),
                             [&](const Run& earlier) { return earlier.info.key == run.info.key; })) {
                runs->push_back(run);
                tell(&RunObserver::finished, run);
            }
            if (const auto rows = rowsOf(run); !rows.empty() && !owner.m_campaign.table.empty())
                noted(Severity::Note, putRows(owner.m_campaign.table, rows));
        }

        Dispatcher& owner;
        std::vector<Run>* runs = nullptr;
    };

    /// Waits while others are busy, since they may yet give a target back.
    std::optional<std::size_t> take()
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, m_stop.get_token(), [&] { return !m_waiting.empty() || m_busy == 0; });
        if (m_waiting.empty() || m_stop.stop_requested())
            return std::nullopt;
        ++m_busy;
        const std::size_t index = m_waiting.front();
        m_waiting.pop_front();
        return index;
    }

    void release(std::optional<std::size_t> unfinished)
    {
        const std::lock_guard lock(m_mutex);
        if (unfinished)
            m_waiting.push_front(*unfinished);
        --m_busy;
        m_changed.notify_all();
    }

    void giveUp(std::size_t index, const std::string& reason)
    {
        if (--m_alive == 0) {
            fail();
        } else {
            const std::lock_guard lock(m_telling);
            m_observer.noted(Severity::Warning, reason + "\nThe other runners take over its work.");
        }
        release(index);
    }

    /// Keeps the exception that is being handled, and ends the work.
    void fail()
    {
        {
            const std::lock_guard lock(m_mutex);
            if (!m_error)
                m_error = std::current_exception();
        }
        stop();
    }

    const Campaign& m_campaign;
    RunObserver& m_observer;
    std::mutex m_telling;
    std::vector<std::vector<Run>> m_runs;
    std::atomic<std::size_t> m_alive;
    std::stop_source m_stop;

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<std::size_t> m_waiting;
    std::size_t m_busy = 0;
    std::exception_ptr m_error;
};

/// A fault that would surface only after hours of tuning is looked for first.
void checkAhead(const Campaign& campaign, RunObserver& observer)
{
    if (campaign.targets.size() > 1) {
        for (const TargetRequest& target : campaign.targets)
            describeTarget(target);
    }
    if (campaign.table.empty())
        return;
    std::error_code error;
    if (const auto folder = std::filesystem::absolute(campaign.table).parent_path();
        !std::filesystem::is_directory(folder, error))
        throw Error(formatText("cannot save {}: there is no folder {}", campaign.table, folder.string()));
    std::vector<std::string> warnings;
    readTableOrNew(campaign.table, &warnings);
    for (const auto& warning : warnings)
        observer.noted(Severity::Warning, warning);
}

} // namespace

CampaignResult runCampaign(const Campaign& campaign, RunObserver& observer, const std::stop_token& stop)
{
    checkAhead(campaign, observer);
    Dispatcher dispatcher(campaign, observer);
    const std::stop_callback onStop(stop, [&] { dispatcher.stop(); });
    {
        std::vector<std::jthread> others;
        for (std::size_t device = 1; device < campaign.devices.size(); ++device)
            others.emplace_back([&dispatcher, device] { dispatcher.work(device); });
        dispatcher.work(0);
    }
    return dispatcher.result();
}

} // namespace ndtune
