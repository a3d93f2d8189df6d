#include "gui/source/outputpanel.h"

#include "engine/qt/wording.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"
#include "gui/source/gallery.h"

#include <QBoxLayout>
#include <QLabel>

namespace ndtune {

OutputPanel::OutputPanel(Workbench& workbench)
    : Panel(workbench), m_status(plainLabel({}, true)), m_gallery(new Gallery)
{
    m_status->setMargin(4);
    m_status->setObjectName("outputStatus");
    makeQuiet(m_status);
    QBoxLayout* layout = column({m_status, m_gallery});
    layout->setStretch(1, 1);
    layout->setSpacing(0);
    setLayout(layout);
    connect(&workbench, &Workbench::entryChanged, this, &Panel::invalidate);
    connect(&workbench.engine(), &Engine::activityChanged, this, &Panel::invalidate);
}

void OutputPanel::refresh()
{
    const RunPointer run = m_workbench.run();
    const EntryPointer entry = m_workbench.entry();
    const Configuration configuration = run ? run->selected.value_or(run->index.baseline()) : Configuration();
    // A pass in progress ends first: stopping it would cost the runner its built programs.
    if ((run && run == m_run && configuration == m_configuration) || m_workbench.engine().isPending(m_job))
        return;
    const unsigned request = ++m_request;
    if (run != m_run)
        m_gallery->setExhibits({});
    m_run = nullptr;
    const auto place = run ? run->index.run().find(configuration) : std::nullopt;
    const Status status = place ? run->index.trial(*place).status : Status::Ok;
    const QString name = configurationText(configuration);
    QString obstacle;
    if (!entry || !entry->isProblem())
        obstacle = "There is no kernel to launch, and so there are no buffers.";
    else if (!m_workbench.canMeasure())
        obstacle = m_workbench.whyNotMeasurable();
    else if (status != Status::Ok && status != Status::Wrong && status != Status::Overrun)
        obstacle = name + " " + statusText(status) + ", so it has no output.";
    else if (!place && !whyExcluded(run->info(), configuration).isEmpty())
        obstacle = name + " is no candidate, so it has no output.";
    m_status->setText(obstacle.isEmpty() ? "Launching " + name + "…" : obstacle);
    if (!obstacle.isEmpty())
        return m_gallery->setExhibits({});

    m_run = run;
    m_configuration = configuration;
    m_job = m_workbench.engine().onDevice(
        "Reading the buffers",
        [info = run->info(), configuration, timeout = m_workbench.options().timeoutSeconds](DeviceContext& context) {
            Exhibits exhibits;
            bool differs = false;
            for (const BufferInspection& buffer : context.session.inspect(info, configuration, timeout, context.stop)) {
                exhibits.add(buffer);
                differs = differs || !buffer.differs.empty();
            }
            return std::pair(std::move(exhibits), differs);
        },
        [this, request, name](const std::pair<Exhibits, bool>& found) {
            if (request != m_request)
                return;
            m_status->setText(name + (found.second ? ": the output is wrong." : ": the output matches the reference."));
            m_gallery->setExhibits(found.first);
        },
        [this](const Failure& failure) {
            m_status->setText(failure.stopped ? "Stopped." : failure.message.left(400));
            m_gallery->setExhibits({});
        });
}

} // namespace ndtune
