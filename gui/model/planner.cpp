#include "gui/model/planner.h"

#include "engine/table/key.h"
#include "engine/table/table.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace ndtune {

namespace {

struct Plan {
    RunIndex index;
    double leastSeconds = 0;
    double mostSeconds = 0;
};

/// A driver that compiles for each local size makes a first launch slow, unless it has that size in its cache. Which
/// sizes it has cannot be asked, so a second preview, which compiles nothing, gives the other end of the estimate.
std::vector<Plan> makePlans(DeviceContext& context, const TargetRequest& request, const TuneOptions& options,
                            const Table* table)
{
    constexpr double longSeconds = 2;
    std::vector<Plan> plans;
    double seconds = 0;
    for (Preview& preview : context.session.preview(request, options, table, context.stop)) {
        // New parameters are built whatever the driver's cache of sizes holds.
        seconds += preview.info.origin.parameters.empty() ? preview.estimatedSeconds : 0;
        Run run;
        run.info = std::move(preview.info);
        plans.push_back({RunIndex(std::move(run)), preview.estimatedSeconds, preview.estimatedSeconds});
    }
    if (seconds < longSeconds)
        return plans;
    const std::vector<Preview> again = context.session.preview(request, options, table, context.stop);
    for (std::size_t place = 0; place < std::min(plans.size(), again.size()); ++place) {
        if (again[place].info.origin.parameters.empty())
            plans[place].leastSeconds = std::min(plans[place].leastSeconds, again[place].estimatedSeconds);
    }
    return plans;
}

} // namespace

Planner::Planner(Jobs& jobs, Messages& messages, Devices& devices, OpenWork& work, Selection& selection, Tables& tables,
                 Tuning& tuning)
    : m_jobs(jobs), m_messages(messages), m_devices(devices), m_work(work), m_selection(selection), m_tables(tables),
      m_tuning(tuning), m_table(tables.table())
{
    // Walking down the list of work must not build every kernel on the way.
    m_delay.setSingleShot(true);
    m_delay.setInterval(250);
    connect(&m_delay, &QTimer::timeout, this, &Planner::plan);
    connect(&selection, &Selection::targetSwitched, this, [this] {
        disconnect(m_onPlansDropped);
        if (const TargetPointer& target = m_selection.target())
            m_onPlansDropped = connect(target.get(), &TargetDocument::plansDropped, this, &Planner::restart);
        restart();
    });
    connect(&tuning, &Tuning::runFinished, &m_delay, qOverload<>(&QTimer::start));
    connect(&tuning, &Tuning::stopped, &m_delay, &QTimer::stop);
    connect(&tuning, &Tuning::optionsChanged, this, [this] {
        for (const TargetPointer& target : m_work.targets())
            target->dropPlans();
    });
    connect(&tables, &Tables::tableChanged, this, &Planner::followTable);
}

void Planner::restart()
{
    m_job = {};
    m_delay.start();
}

void Planner::followTable()
{
    std::shared_ptr<const Table> before = std::exchange(m_table, m_tables.table());
    const auto differs = [&](const std::string& key, const std::string& device) {
        const Row* was = before->find(key, device);
        const Row* is = m_table->find(key, device);
        return was && is ? *was != *is : was != is;
    };
    // A plan's baseline is the table's row.
    const auto isOutOfDate = [&](const TargetDocument& target) {
        if (target.plans().empty() || &before->format() != &m_table->format())
            return true;
        const RunInfo& planned = target.plans().front()->info();
        return differs(planned.key, planned.device.name) ||
               std::ranges::any_of(target.summary()->stages, [&](const TargetSummary::Stage& stage) {
                   return differs(tableKey(stage.configId, planned.device, m_tuning.options().aclRelease),
                                  planned.device.name);
               });
    };
    for (const TargetPointer& target : m_work.targets()) {
        if (!target->summary() || !isOutOfDate(*target))
            continue;
        // It may have failed because of the old table.
        if (&before->format() != &m_table->format() && (target->request().problem || target->isRecorded()))
            target->setFailure({});
        const RunPointer shown = target == m_selection.target() ? m_selection.run() : nullptr;
        target->dropPlans();
        if (shown && shown->state() != RunDocument::State::Planned && shown != m_selection.run())
            m_selection.showRun(shown);
    }
    // Freeing a million rows takes longer than a frame.
    m_jobs.run(Worker::Views, [old = std::move(before)] {}, [] {}, {}).detach(this);
}

void Planner::plan()
{
    const TargetPointer target = m_selection.target();
    if (!target || target->kind() != TargetDocument::Kind::Target || !target->summary() ||
        !target->failure().isEmpty() || !target->plans().empty() || isPlanning())
        return;
    if (m_tuning.isQueued(*target))
        return m_delay.start();
    TuneOptions options = m_tuning.options();
    options.retune = true;
    if (!target->isProblem())
        options.rewrite = {};
    m_job = m_jobs.onDevice(
        {"Preparing " + target->name(), target->isProblem()},
        [request = target->request(), options, table = m_tuning.tableFor(*target)](DeviceContext& context) {
            return makePlans(context, request, options, table.get());
        },
        [this, target](std::vector<Plan> made) {
            std::vector<RunPointer> plans;
            for (Plan& plan : made) {
                RunOrigin origin = target->nextOrigin("next run");
                origin.leastSeconds = plan.leastSeconds;
                origin.mostSeconds = plan.mostSeconds;
                plans.push_back(
                    std::make_shared<RunDocument>(std::move(plan.index), RunDocument::State::Planned, origin));
            }
            if (target->isProblem())
                m_devices.searchIfMissing();
            if (target->runs().empty() || !target->runs().back()->isInterrupted())
                m_messages.withdraw(target.get());
            target->setPlans(std::move(plans));
        },
        [this, target](const Failure& failure) {
            target->setFailure(failure.message);
            // Where a search has just broken off, its own message says more.
            const bool brokeOff =
                m_selection.run() && m_selection.run()->isInterrupted() && m_messages.hasDiagnosisOf(target.get());
            if (!brokeOff && (target->isRecorded() || m_devices.chosen()))
                m_messages.report("Cannot prepare " + target->name(), failure, target.get());
        });
    target->notifyChanged();
}

} // namespace ndtune
