#pragma once

#include "engine/qt/job.h"
#include "engine/table/finding.h"

#include <QObject>
#include <QString>

#include <functional>
#include <vector>

namespace ndtune {

struct Message {
    /// A button beside the text.
    struct Choice {
        QString text;
        std::function<void()> act;
    };

    Finding::Level level = Finding::Level::Note;
    QString text; ///< plain; empty for no message
    std::vector<Choice> choices;
    bool isResult = false;            ///< a note that the user has waited for, and that must not fade
    const QObject* subject = nullptr; ///< the target or the devices that a failure is of; null for any other message
};

/// What the user is told: notes, warnings, errors, the log, and the latest failure in full.
class Messages : public QObject {
    Q_OBJECT

public:
    void post(const Message& message);
    void note(const QString& text) { post({Finding::Level::Note, text}); }
    void warn(const QString& text, std::vector<Message::Choice> choices = {});
    void error(const QString& text) { post({Finding::Level::Error, text}); }
    void log(const QString& text) { emit logged(text); }

    /// An error that begins with `what`, unless the job was only stopped. It becomes the diagnosis.
    void report(const QString& what, const Failure& failure, const QObject* subject = nullptr);
    OnFailure reporter(const QString& what);

    /// The latest failure's full text, which may hold a compiler's log.
    const QString& diagnosis() const { return m_diagnosis; }
    bool hasDiagnosisOf(const QObject* subject) const { return !m_diagnosis.isEmpty() && m_subject == subject; }
    void setDiagnosis(const QString& text, const QObject* subject);
    /// The subject works now, or is out of view, and what was said of anything else stays. Without one, the user tries
    /// again, and every earlier failure is out of date.
    void withdraw(const QObject* subject = nullptr);

signals:
    void posted(const ndtune::Message& message);
    void logged(const QString& text);
    void diagnosisChanged();
    /// Null stands for every message.
    void withdrawn(const QObject* subject);

private:
    QString m_diagnosis;
    const QObject* m_subject = nullptr; ///< of the diagnosis
};

} // namespace ndtune
