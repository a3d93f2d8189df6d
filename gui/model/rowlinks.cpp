#include "gui/model/rowlinks.h"

#include "engine/qt/qtext.h"
#include "engine/table/key.h"
#include "engine/table/keyparts.h"

#include <QTimer>

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace ndtune {

namespace {

/// Each match takes a reading of its problem, so a huge table gets them for its first rows only.
constexpr std::size_t maxMatchedRows = 2000;

KnownKernel knownKernel(const TargetSummary& summary, const TargetSummary::Stage& stage)
{
    Values parameters;
    for (const auto& setting : summary.settings) {
        if (setting.kind == TargetSummary::Setting::Kind::Parameter)
            parameters[setting.name] = setting.value;
    }
    return {stage.configId, stage.sourceHash, stage.gws, parameters, false, stage.argumentsHash};
}

const TargetSummary::Stage* stageWithId(const TargetSummary& summary, std::string_view configId)
{
    const auto found = std::ranges::find(summary.stages, configId, &TargetSummary::Stage::configId);
    return found == summary.stages.end() ? nullptr : &*found;
}

} // namespace

RowLinks::RowLinks(Jobs& jobs, Messages& messages, OpenWork& work, Selection& selection, Tables& tables, Tuning& tuning,
                   Measuring& measuring)
    : m_jobs(jobs), m_messages(messages), m_work(work), m_selection(selection), m_tables(tables), m_tuning(tuning),
      m_measuring(measuring)
{
    m_matchDelay.setSingleShot(true);
    m_matchDelay.setInterval(200);
    connect(&m_matchDelay, &QTimer::timeout, this, &RowLinks::matchRows);
    connect(&tables, &Tables::tableChanged, &m_matchDelay, qOverload<>(&QTimer::start));
    connect(&work, &OpenWork::targetChanged, this, &RowLinks::continuePending, Qt::QueuedConnection);
    connect(&work, &OpenWork::listChanged, this, &RowLinks::updateKnownKernels);
    connect(&work, &OpenWork::targetChanged, this, &RowLinks::updateKnownKernels);
}

RunPointer RowLinks::runOf(const std::string& key) const
{
    for (const TargetPointer& target : m_work.targets()) {
        for (auto run = target->runs().rbegin(); run != target->runs().rend(); ++run) {
            if ((*run)->info().key == key)
                return *run;
        }
    }
    return nullptr;
}

void RowLinks::updateKnownKernels()
{
    std::vector<KnownKernel> kernels;
    std::string problems;
    for (const TargetPointer& target : m_work.allTargets()) {
        if (!target->isEditable())
            continue;
        problems += target->fingerprint();
        for (const auto& stage : target->summary()->stages) {
            kernels.push_back(knownKernel(*target->summary(), stage));
            problems += stage.configId;
        }
    }
    if (std::exchange(m_problemsDigest, problems) != problems) {
        m_lookedFor.clear();
        m_matchDelay.start();
    }
    const std::size_t atPresentSettings = kernels.size();
    for (const auto& [id, match] : m_matches) {
        if (std::ranges::count(std::span(kernels).first(atPresentSettings), id, &KnownKernel::configId) == 0)
            kernels.push_back(knownKernel(match.summary, *stageWithId(match.summary, id)));
    }

    // Telling the table makes it check every row again.
    std::string digest;
    for (const KnownKernel& kernel : kernels)
        digest += kernel.configId + kernel.sourceHash;
    if (std::exchange(m_kernelsDigest, digest) == digest)
        return;
    CheckContext context = *m_tables.context();
    context.setKernels(kernels);
    m_tables.setContext(std::move(context));
}

void RowLinks::matchRows()
{
    const std::shared_ptr<const Table> table = m_tables.table();
    std::vector<std::string> ids;
    for (std::size_t place = 0; place < std::min(table->size(), maxMatchedRows); ++place) {
        if (const auto [id, isNew] = m_lookedFor.emplace(splitEnding(table->row(place).key).configId); isNew)
            ids.push_back(*id);
    }
    if (ids.empty())
        return;
    std::vector<TargetRequest> problems;
    for (const TargetPointer& target : m_work.allTargets()) {
        if (target->isEditable())
            problems.push_back(target->request());
    }
    m_jobs
        .run(
            Worker::Analysis, [ids, problems] { return matchConfigIds(ids, problems); },
            [this, ids](std::map<std::string, ConfigIdMatch> matches) {
                for (const std::string& id : ids)
                    m_matches.erase(id);
                m_matches.merge(matches);
                updateKnownKernels();
            },
            m_messages.reporter("The table's rows were not linked to their kernels"))
        .detach(this);
}

void RowLinks::goToRow(const QString& key, RowAction action)
{
    const std::string whole = key.toStdString();
    const std::string id(splitEnding(whole).configId);
    const std::vector<TargetPointer> targets = m_work.allTargets();
    auto found = std::ranges::find_if(targets, [&](const TargetPointer& target) {
        return target->isEditable() && stageWithId(*target->summary(), id);
    });
    if (const auto match = m_matches.find(id); found == targets.end() && match != m_matches.end()) {
        found = std::ranges::find(targets, toQt(match->second.request.target), &TargetDocument::source);
        if (found != targets.end()) {
            (*found)->changeRequest(match->second.request);
        }
    }
    if (found == targets.end())
        return m_messages.warn("Open the problem of " + toQt(id) + " first.");
    const TargetSummary::Stage* stage = stageWithId(*(*found)->summary(), id);
    m_pending = {whole, *found, action};
    m_work.add(*found);
    m_selection.show(*found, stage ? toQt(stage->name) : QString());
    emit kernelShown();
    continuePending();
}

void RowLinks::continuePending()
{
    if (!m_pending)
        return;
    const Pending pending = *m_pending;
    const TargetDocument& target = *pending.target;
    const std::string id(splitEnding(pending.key).configId);
    const TargetSummary::Stage* stage = stageWithId(*target.summary(), id);
    if (pending.target != m_selection.target())
        return m_pending.reset();
    // Until its new settings are read, its failure and plans are those of the old ones.
    if (!stage || target.isLoading() || (target.plans().empty() && target.failure().isEmpty()))
        return;
    m_pending.reset();
    const auto warn = [&](const QString& text) { m_messages.warn(toQt(id) + text); };
    if (target.plans().empty())
        return;
    const auto found = std::ranges::find_if(target.plans(), [&](const RunPointer& plan) {
        return std::ranges::count(plan->info().stages, stage->name) > 0;
    });
    if (found == target.plans().end())
        return warn(" is the row of a stage that has nothing to search.");
    const RunPointer plan = *found;
    m_selection.show(pending.target, plan->stage());

    const DeviceInfo& device = plan->info().device;
    const std::shared_ptr<const Table> table = m_tables.table();
    const Row* row = table->find(pending.key, device.name);
    if (!row || pending.key != tableKey(id, device, m_tuning.options().aclRelease)) {
        if (pending.action != RowAction::Show)
            warn(" is a row of another device than " + toQt(device.name) + ". Choose its own under Device first.");
        return;
    }
    if (pending.action == RowAction::Retune)
        return m_tuning.tune(pending.target, {.stages = {plan->stage()}});
    if (plan->info().stages.size() > 1) {
        if (pending.action == RowAction::Remeasure)
            warn(" is tuned together with other stages, so it can be retuned but not measured alone.");
        return;
    }
    if (pending.action == RowAction::Remeasure && !m_measuring.isPossible())
        m_selection.showRun(plan);
    const Configuration configuration{row->lws, row->wbsm,
                                      row->parameters.empty() ? plan->info().origin.parameters : row->parameters};
    m_selection.select(configuration);
    if (pending.action == RowAction::Remeasure)
        m_measuring.measure(configuration == plan->info().origin ? std::vector{configuration}
                                                                 : std::vector{configuration, plan->info().origin});
}

} // namespace ndtune
