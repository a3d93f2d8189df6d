#pragma once

#include "gui/model/devices.h"
#include "gui/model/journalfolder.h"
#include "gui/model/targetdocument.h"

#include <QObject>
#include <QString>
#include <QStringList>

#include <functional>
#include <vector>

namespace ndtune {

QString samplesFolder();

/// What the user has open, and the library of built-in kernels and samples that can be opened.
class OpenWork : public QObject {
    Q_OBJECT

public:
    OpenWork(Jobs& jobs, Messages& messages, Settings& settings, Devices& devices);

    const std::vector<TargetPointer>& targets() const { return m_targets; }
    const std::vector<TargetPointer>& library() const { return m_library; }
    /// The open targets, and then the rest of the library.
    std::vector<TargetPointer> allTargets() const;
    /// By its id or canonical path, among allTargets; or null.
    TargetPointer find(const QString& source) const;

    void listLibrary();
    /// Opens a built-in kernel's id, or any kind of file. `then` gets the first target, once it is open.
    void open(const QString& name, const std::function<void(const TargetPointer&)>& then = {});
    /// Lists targets or runs that have been read, without showing them. Returns their documents.
    std::vector<TargetPointer> add(OpenedFile opened);
    /// Lists one of the library's.
    void add(const TargetPointer& target);
    void close(const TargetPointer& target);

    QStringList recentFiles() const;
    void addRecentFile(const QString& path);

signals:
    /// A target was added or closed, or the library was read.
    void listChanged();
    void targetChanged(const ndtune::TargetDocument* target);
    /// The user asked for it, so it should be shown.
    void opened(const ndtune::TargetPointer& target);
    void closed(const ndtune::TargetPointer& target);
    // Files that are no targets.
    void tableOpened(const QString& path);
    void pictureOpened(const QString& path);
    void kernelSourceOpened(const QString& path);

private:
    TargetPointer makeDocument(TargetDocument::Origin origin, OpenedFile::Target target);
    TargetPointer findOrMake(OpenedFile::Target target, const QString& capture);
    TargetPointer addRuns(OpenedFile opened);
    void followDevice(const Remote& before);

    Jobs& m_jobs;
    Messages& m_messages;
    Settings& m_settings;
    Devices& m_devices;
    std::vector<TargetPointer> m_targets;
    std::vector<TargetPointer> m_library;
};

} // namespace ndtune
