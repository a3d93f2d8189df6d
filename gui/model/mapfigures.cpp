#include "gui/model/mapfigures.h"

#include "engine/qt/prediction.h"

namespace ndtune {

MapFigures::MapFigures(Jobs& jobs, Selection& selection) : m_jobs(jobs), m_selection(selection)
{
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &MapFigures::predict);
    connect(&selection, &Selection::changed, this, [this] {
        // During a search a fit takes processor time from the device, where that is the processor.
        const RunPointer& run = m_selection.run();
        const int wait = run && run->state() == RunDocument::State::Running ? 2000 : 50;
        if (!m_delay.isActive() || m_delay.remainingTime() > wait)
            m_delay.start(wait);
    });
}

std::span<const float> MapFigures::predictedMs(const RunPointer& run) const
{
    return run == m_predictedRun.lock() ? std::span(m_predictedMs) : std::span<const float>();
}

void MapFigures::setFigure(std::optional<Figure> figure)
{
    m_figure = std::move(figure);
    emit changed();
}

void MapFigures::predict()
{
    const RunPointer run = m_selection.run();
    const std::uint64_t launches = run ? run->index().run().launches() : 0;
    if (!run || (run == m_predictedRun.lock() && launches == m_predictedLaunches))
        return;
    if (m_job.isPending())
        return m_delay.start(200);
    const auto take = [this, run, launches](std::vector<float> predicted) {
        m_predictedRun = run;
        m_predictedLaunches = launches;
        m_predictedMs = std::move(predicted);
        emit changed();
    };
    m_job =
        m_jobs.run(Worker::Views, [predictor = TimePredictor(run->index())] { return predictor.predict(); }, take, {});
}

} // namespace ndtune
