#include "gui/model/workmemory.h"

#include "engine/qt/qtext.h"
#include "engine/qt/savedwork.h"

#include <memory>
#include <optional>

namespace ndtune {

WorkMemory::WorkMemory(Jobs& jobs, Messages& messages, OpenWork& work, Selection& selection)
    : m_jobs(jobs), m_messages(messages), m_work(work), m_selection(selection)
{
    m_delay.setSingleShot(true);
    m_delay.setInterval(1000);
    connect(&m_delay, &QTimer::timeout, this, &WorkMemory::save);
    const auto soon = [this] {
        if (m_restored && !m_delay.isActive())
            m_delay.start();
    };
    connect(&work, &OpenWork::listChanged, this, soon);
    connect(&work, &OpenWork::targetChanged, this, soon);
    connect(&selection, &Selection::changed, this, soon);
}

WorkMemory::~WorkMemory()
{
    if (m_delay.isActive())
        save();
}

void WorkMemory::save()
{
    SavedWork work;
    for (const TargetPointer& target : m_work.targets()) {
        const bool isShown = target == m_selection.target();
        SavedWork::Target& saved = work.targets.emplace_back();
        saved = {.source = target->source(),
                 .request = target->request(),
                 .isFileOfRuns = target->kind() != TargetDocument::Kind::Target,
                 .capture = target->origin().capture,
                 .share = target->origin().share,
                 .shownStage = isShown ? std::optional(m_selection.stage()) : std::nullopt,
                 .sweeps = target->sweeps()};
        for (const RunPointer& run : target->runs()) {
            const RunOrigin& origin = run->origin();
            saved.runs.push_back({origin.journal, run->info().key, origin.label, origin.machine, origin.fingerprint,
                                  run->selected(), run->pinned(), run == m_selection.run(), run->info().target.problem,
                                  run->comparison(), origin.copy, run->output()});
        }
    }
    m_jobs
        .run(
            Worker::Files, [work = std::move(work), folder = journalFolder()] { writeSavedWork(folder, work); }, [] {},
            [this](const Failure& failure) { m_messages.log("The open work was not saved: " + failure.message); })
        .detach(this);
}

void WorkMemory::restore()
{
    const auto take = [this](RestoredWork work) {
        const bool mayShow = !m_selection.target();
        for (auto& [saved, opened, runs] : work.targets) {
            const TargetPointer target = m_work.add(std::move(opened)).at(0);
            if (target->request().settings != saved.request.settings ||
                target->request().inputs != saved.request.inputs)
                target->changeRequest(saved.request);
            const std::vector<RunPointer> ofFile = saved.isFileOfRuns ? target->runs() : std::vector<RunPointer>();
            RunPointer shown;
            for (std::size_t place = 0; place < saved.runs.size(); ++place) {
                const SavedWork::Run& was = saved.runs[place];
                RunPointer run = place < ofFile.size() ? ofFile[place] : nullptr;
                if (run && runs[place])
                    run->replaceIndex(std::move(*runs[place]));
                else if (runs[place])
                    target->addRun(run = std::make_shared<RunDocument>(
                                       std::move(*runs[place]), RunDocument::State::Ended,
                                       RunOrigin{was.label, was.machine, was.journal, was.fingerprint}));
                if (!run)
                    continue;
                run->setCopy(was.copy);
                run->setOutput(was.output);
                run->setComparison(was.comparison);
                if (was.selected)
                    run->select(*was.selected);
                for (const Configuration& pinned : was.pinned)
                    run->togglePinned(pinned);
                shown = was.isShown ? run : shown;
            }
            for (const SweepTimes& sweep : saved.sweeps)
                target->addSweep(sweep);
            if (!saved.shownStage || !mayShow)
                continue;
            target->whenLoaded([this, target, stage = *saved.shownStage, shown] {
                m_selection.show(target, stage);
                if (shown)
                    m_selection.showRun(shown);
            });
        }
        if (!work.warnings.isEmpty())
            m_messages.warn("Some of your work could not be brought back.\n" + work.warnings.join('\n'));
        m_restored = true;
        emit restored();
    };
    m_jobs
        .run(
            Worker::Files, [folder = journalFolder()] { return readSavedWork(folder); }, take,
            [this](const Failure& failure) {
                // Nothing is saved either, so that a newer version's file stays whole.
                m_messages.warn("Your open work was not brought back: " + failure.message);
            })
        .detach(this);
}

} // namespace ndtune
