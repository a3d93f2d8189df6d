#include "gui/source/outputpanel.h"

#include "engine/qt/bufferlabels.h"
#include "engine/qt/wording.h"
#include "gui/source/gallery.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QLabel>

#include <utility>

namespace ndtune {

OutputPanel::OutputPanel(Selection& selection, Jobs& jobs, Measuring& measuring)
    : Panel(selection), m_jobs(jobs), m_measuring(measuring), m_status(plainLabel({}, true)), m_gallery(new Gallery)
{
    m_status->setMargin(4);
    m_status->setObjectName("outputStatus");
    makeQuiet(m_status);
    QBoxLayout* layout = column({m_status, m_gallery});
    layout->setStretch(1, 1);
    layout->setSpacing(0);
    setLayout(layout);
    connect(&jobs, &Jobs::activityChanged, this, &Panel::invalidate);
}

void OutputPanel::refresh()
{
    const RunPointer run = m_selection.run();
    const TargetPointer target = m_selection.target();
    const Configuration configuration = run ? run->selected().value_or(run->index().baseline()) : Configuration();
    // A pass in progress ends first: stopping it would cost the runner its built programs.
    if ((run && run == m_run && configuration == m_configuration) || m_job.isPending())
        return;

    if (run != m_run)
        m_gallery->setExhibits({});
    m_run = nullptr;
    const auto place = run ? run->index().run().find(configuration) : std::nullopt;
    const Status status = place ? run->index().trial(*place).status : Status::Ok;
    const QString name = run ? configurationText(run->info(), configuration) : QString();
    QString obstacle;
    if (!target || !target->isProblem())
        obstacle = "There is no kernel to launch, and so there are no buffers.";
    else if (!m_measuring.isPossible())
        obstacle = m_measuring.obstacle();
    else if (status != Status::Ok && status != Status::Wrong && status != Status::Overrun)
        obstacle = name + " " + statusText(status) + ", so it has no output.";
    else if (!place && !whyExcluded(run->info(), configuration).isEmpty())
        obstacle = name + " is no candidate, so it has no output.";
    m_status->setText(obstacle.isEmpty() ? "Launching " + name + "…" : obstacle);
    if (!obstacle.isEmpty()) {
        Exhibits recorded;
        for (const OutputRecord& record :
             run && !m_measuring.isPossible() ? run->output() : std::vector<OutputRecord>())
            recorded.notes << "Its winner wrote " + outputText(record);
        return m_gallery->setExhibits(recorded);
    }

    m_run = run;
    m_configuration = configuration;
    m_job = m_jobs.onDevice(
        {"Reading the buffers"},
        [info = run->info(), configuration, timeout = m_measuring.timeoutSeconds()](DeviceContext& context) {
            Exhibits exhibits;
            bool differs = false;
            for (const BufferInspection& buffer :
                 inspectLabelled(context.session, info, configuration, timeout, context.stop)) {
                exhibits.add(buffer);
                differs = differs || !buffer.differs.empty();
            }
            return std::pair(std::move(exhibits), differs);
        },
        [this, name](const std::pair<Exhibits, bool>& found) {
            m_status->setText(name + (found.second ? ": the output is wrong." : ": the output matches the reference."));
            m_gallery->setExhibits(found.first);
        },
        [this](const Failure& failure) {
            m_status->setText(failure.stopped ? "Stopped." : failure.message.left(400));
            m_gallery->setExhibits({});
        });
}

} // namespace ndtune
