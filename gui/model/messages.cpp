#include "gui/model/messages.h"

namespace ndtune {

void Messages::post(const Message& message)
{
    emit logged(message.text);
    emit posted(message);
}

void Messages::warn(const QString& text, std::vector<Message::Choice> choices)
{
    post({Finding::Level::Warning, text, std::move(choices)});
}

void Messages::report(const QString& what, const Failure& failure, const QObject* subject)
{
    if (failure.stopped)
        return;
    post({.level = Finding::Level::Error, .text = what + ": " + failure.message, .subject = subject});
    setDiagnosis(failure.message, subject);
}

OnFailure Messages::reporter(const QString& what)
{
    return [this, what](const Failure& failure) { report(what, failure); };
}

void Messages::setDiagnosis(const QString& text, const QObject* subject)
{
    if (text.isEmpty() && m_diagnosis.isEmpty())
        return;
    m_diagnosis = text;
    m_subject = subject;
    emit diagnosisChanged();
}

void Messages::withdraw(const QObject* subject)
{
    emit withdrawn(subject);
    if (subject == nullptr || subject == m_subject)
        setDiagnosis({}, nullptr);
}

} // namespace ndtune
