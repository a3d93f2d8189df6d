#pragma once

#include "gui/model/selection.h"
#include "gui/model/tuning.h"

#include <QObject>
#include <QString>

#include <optional>
#include <vector>

namespace ndtune {

/// Measurements that the user asks for, added to the shown run.
class Measuring : public QObject {
public:
    Measuring(Jobs& jobs, Messages& messages, Devices& devices, Selection& selection, Tuning& tuning)
        : m_jobs(jobs), m_messages(messages), m_devices(devices), m_selection(selection), m_tuning(tuning)
    {
    }

    /// Empty where the shown run can take more measurements.
    QString obstacle() const;
    bool isPossible() const { return obstacle().isEmpty(); }
    double timeoutSeconds() const { return m_tuning.options().timeoutSeconds; }

    void measure(const std::vector<Configuration>& configurations);
    /// Selects and measures what the user typed: "32,4 TILE=2".
    void measureTyped(const QString& text);
    /// Holds the others against it, here and in the next search. It is measured if it has not been.
    void chooseBaseline(const std::optional<Configuration>& baseline);

private:
    Jobs& m_jobs;
    Messages& m_messages;
    Devices& m_devices;
    Selection& m_selection;
    Tuning& m_tuning;
};

} // namespace ndtune
