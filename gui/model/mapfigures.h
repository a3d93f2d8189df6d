#pragma once

#include "gui/model/selection.h"

#include <QObject>
#include <QString>
#include <QTimer>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ndtune {

/// What the map shows of the shown run beside its measurements: predicted times, and one explained figure.
class MapFigures : public QObject {
    Q_OBJECT

public:
    struct Figure {
        QString label;
        std::vector<float> values; ///< for each point of the run's space; negative where there is none
    };

    MapFigures(Jobs& jobs, Selection& selection);

    /// In milliseconds, for each point of the run's space. Empty for another run, and until enough has been measured.
    std::span<const float> predictedMs(const RunPointer& run) const;
    /// Null where none is mapped.
    const Figure* figure() const { return m_figure ? &*m_figure : nullptr; }
    void setFigure(std::optional<Figure> figure);

signals:
    void changed();

private:
    void predict();

    Jobs& m_jobs;
    Selection& m_selection;
    std::weak_ptr<RunDocument> m_predictedRun;
    std::uint64_t m_predictedLaunches = 0;
    std::vector<float> m_predictedMs;
    std::optional<Figure> m_figure;
    QTimer m_delay;
    Job m_job;
};

} // namespace ndtune
