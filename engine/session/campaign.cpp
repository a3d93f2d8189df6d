#include "engine/session/campaign.h"

#include "engine/base/format.h"
#include "engine/remote/runnerclient.h"
#include "engine/session/rows.h"
#include "engine/session/target.h"
#include "engine/table/format.h"
#include "engine/table/growingtable.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace ndtune {

namespace {

/// The targets that are left, and what has come of the others.
class Dispatcher {
public:
    /// `table` may be null.
    Dispatcher(const Campaign& campaign, GrowingTable* table, RunObserver& observer)
        : m_campaign(campaign), m_table(table), m_observer(observer), m_runs(campaign.targets.size()),
          m_alive(campaign.devices.size())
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
        if (m_campaign.devices.size() > 1 && !awaitRunner(session))
            return;
        while (const auto index = take()) {
            try {
                listener.runs = &m_runs[*index];
                const auto table = m_table ? m_table->current() : nullptr;
                session.tune(m_campaign.targets[*index], options, table.get(), m_stop.get_token());
                release(std::nullopt);
            } catch (const DeviceLost& lost) {
                giveUp(lost.what());
                return release(index);
            } catch (const Stopped&) {
                release(std::nullopt);
            } catch (...) {
                fail();
                release(std::nullopt);
            }
        }
    }

    CampaignResult finish()
    {
        try {
            if (const auto saved = m_table ? m_table->finish() : std::nullopt)
                m_observer.noted(Severity::Note, *saved);
        } catch (const Error&) {
            fail();
        }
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
        void started(const RunInfo& info) override
        {
            owner.requireSavable(info);
            tell(&RunObserver::started, info);
        }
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
            if (const auto rows = rowsOf(run); !rows.empty() && owner.m_table)
                noted(Severity::Note, owner.m_table->put(rows));
        }

        Dispatcher& owner;
        std::vector<Run>* runs = nullptr;
    };

    /// A read-only table still serves the targets that have a row, so it is refused only as a search starts.
    void requireSavable(const RunInfo& info)
    {
        const auto why = m_table && info.space->size() > 0 ? whyUnsavable(m_campaign.table) : std::nullopt;
        if (why && (m_campaign.options.retune || !m_table->current()->find(info.key, info.device.name)))
            throw Error(*why);
    }

    /// A runner that waits in a scheduler's queue takes no target, which the others could be working on.
    bool awaitRunner(Session& session)
    {
        try {
            session.devices(m_stop.get_token());
            return true;
        } catch (const Stopped&) {
            return false;
        } catch (const std::exception& error) {
            giveUp(error.what());
            return false;
        }
    }

    /// Waits while others are busy, since they may yet give a target back.
    std::optional<std::size_t> take()
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, m_stop.get_token(), [&] { return !m_waiting.empty() || m_busy == 0; });
        if (m_waiting.empty() || m_stop.stop_requested()) {
            lock.unlock();
            stop(); // Runners that are still queued are not needed any more.
            return std::nullopt;
        }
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

    void giveUp(const std::string& reason)
    {
        if (--m_alive == 0) {
            fail();
        } else {
            const std::lock_guard lock(m_telling);
            m_observer.noted(Severity::Warning, reason + "\nThe other runners take over its work.");
        }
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
    GrowingTable* m_table;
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
std::unique_ptr<GrowingTable> checkAhead(const Campaign& campaign, RunObserver& observer)
{
    if (campaign.targets.size() > 1) {
        for (const TargetRequest& target : campaign.targets)
            describeTarget(target);
    }
    if (campaign.table.empty())
        return nullptr;
    std::vector<std::string> warnings;
    auto table = std::make_unique<GrowingTable>(campaign.table, &warnings);
    if (const auto why = table->current()->size() == 0 ? whyUnsavable(campaign.table) : std::nullopt)
        throw Error(*why);
    if (const TableFormat& format = table->current()->format(); !format.takesOurKeys)
        throw InputError(campaign.table, 0,
                         formatText("is {}, and {} would never look up the rows of a search; use a JSON table",
                                    format.title, format.application));
    for (const auto& warning : warnings)
        observer.noted(Severity::Warning, warning);
    return table;
}

} // namespace

CampaignResult runCampaign(const Campaign& campaign, RunObserver& observer, const std::stop_token& stop)
{
    const auto table = checkAhead(campaign, observer);
    Dispatcher dispatcher(campaign, table.get(), observer);
    const std::stop_callback onStop(stop, [&] { dispatcher.stop(); });
    {
        std::vector<std::jthread> others;
        for (std::size_t device = 1; device < campaign.devices.size(); ++device)
            others.emplace_back([&dispatcher, device] { dispatcher.work(device); });
        dispatcher.work(0);
    }
    return dispatcher.finish();
}

} // namespace ndtune
