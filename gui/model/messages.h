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
    bool isResult = false; ///< a note that the user has waited for, and that must not fade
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

    /// An error that begins with `what`, unless the job was only stopped.
    void report(const QString& what, const Failure& failure);
    OnFailure reporter(const QString& what);
    /// For a file that was not written. It sets no diagnosis, which the next kernel that builds would withdraw.
    OnFailure saveReporter(const QString& what);

    /// The latest failure's full text, which may hold a compiler's log.
    const QString& diagnosis() const { return m_diagnosis; }
    void setDiagnosis(const QString& text);
    /// The user tries again, so earlier failures are out of date.
    void withdraw();

signals:
    void posted(const ndtune::Message& message);
    void logged(const QString& text);
    void diagnosisChanged();
    void withdrawn();

private:
    QString m_diagnosis;
};

} // namespace ndtune
