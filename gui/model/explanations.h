#pragma once

#include "engine/explain/explanation.h"
#include "gui/model/mapfigures.h"
#include "gui/model/tuning.h"

#include <QObject>
#include <QString>
#include <QTimer>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

namespace ndtune {

class RunExplainer;

/// Why the shown run's baseline, winner and selected configuration take the times that they do. It works only while
/// the device is idle, because tracing takes processor time from a search.
class Explanations : public QObject {
    Q_OBJECT

public:
    Explanations(Jobs& jobs, Settings& settings, Devices& devices, Selection& selection, Tuning& tuning,
                 MapFigures& figures);

    /// Kept in the user's settings.
    bool isEnabled() const { return m_enabled; }
    void setEnabled(bool enabled);

    /// Of the shown run; null while it is not known.
    const Explanation* of(const Configuration& configuration) const;
    /// The selected configuration, else the winner, else the baseline.
    std::optional<Configuration> focus() const;
    /// Why the focus has no explanation, or what that could not see.
    QString status() const;

    /// The name of the figure that is shown as a second map, or nothing.
    const std::string& mappedFigure() const { return m_mapped; }
    /// An empty name ends it.
    void mapFigure(const std::string& name, const QString& label);
    /// Builds the kernel with a finding's rewrite, checks it and times it.
    void tryRewrite(const std::string& recipe);

signals:
    void changed();
    /// The run of `tryRewrite` has ended.
    void rewriteTried();

private:
    struct Explainer;

    void follow();
    void explainNext();
    bool needsPeaks() const;

    Jobs& m_jobs;
    Settings& m_settings;
    Devices& m_devices;
    Selection& m_selection;
    Tuning& m_tuning;
    MapFigures& m_figures;
    bool m_enabled;
    RunPointer m_run;
    std::shared_ptr<Explainer> m_explainer;
    std::map<Configuration, Explanation> m_known;
    std::set<std::string> m_devicesWithPeaks;
    std::string m_mapped;
    QTimer m_delay;
    Job m_job;
    Job m_mapping;
};

} // namespace ndtune
