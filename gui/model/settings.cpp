#include "gui/model/settings.h"

#include <QSettings>

namespace ndtune {

Settings::Settings(Jobs& jobs) : m_jobs(jobs)
{
    const QSettings file;
    for (const QString& key : file.allKeys())
        m_values[key] = file.value(key);
    m_delay.setSingleShot(true);
    m_delay.setInterval(300);
    connect(&m_delay, &QTimer::timeout, this, &Settings::write);
}

Settings::~Settings()
{
    if (!m_changes.empty())
        write();
}

void Settings::setValue(const QString& key, const QVariant& value)
{
    m_values[key] = value;
    m_changes.emplace_back(key, value);
    m_delay.start();
}

void Settings::removeGroup(const QString& group)
{
    for (const QString& key : m_values.keys()) {
        if (key.startsWith(group + '/'))
            m_values.remove(key);
    }
    m_changes.emplace_back(group, QVariant());
    m_delay.start();
}

void Settings::write()
{
    const auto work = [changes = std::exchange(m_changes, {})] {
        QSettings file;
        for (const auto& [key, value] : changes) {
            if (value.isValid())
                file.setValue(key, value);
            else
                file.remove(key);
        }
    };
    m_jobs.run(Worker::Files, work, [] {}, {}).detach(this);
}

} // namespace ndtune
