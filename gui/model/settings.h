#pragma once

#include "engine/qt/jobs.h"

#include <QObject>
#include <QString>
#include <QTimer>
#include <QVariant>

#include <utility>
#include <vector>

namespace ndtune {

/// The user's settings. The file is read once, before there is a window, and a worker writes the changes.
class Settings : public QObject {
public:
    explicit Settings(Jobs& jobs);
    /// Queues what is not written yet.
    ~Settings() override;

    QVariant value(const QString& key, const QVariant& otherwise = {}) const { return m_values.value(key, otherwise); }
    void setValue(const QString& key, const QVariant& value);
    /// Removes every key that begins with "GROUP/".
    void removeGroup(const QString& group);

private:
    void write();

    Jobs& m_jobs;
    QVariantMap m_values;
    /// In order. An invalid value removes a group. Writing only these keeps what another window has changed.
    std::vector<std::pair<QString, QVariant>> m_changes;
    QTimer m_delay;
};

} // namespace ndtune
