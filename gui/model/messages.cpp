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

void Messages::report(const QString& what, const Failure& failure)
{
    if (failure.stopped)
        return;
    error(what + ": " + failure.message);
    setDiagnosis(failure.message);
}

OnFailure Messages::reporter(const QString& what)
{
    return [this, what](const Failure& failure) { report(what, failure); };
}

OnFailure Messages::saveReporter(const QString& what)
{
    return [this, what](const Failure& failure) { error(what + ": " + failure.message); };
}

void Messages::setDiagnosis(const QString& text)
{
    if (text.isEmpty() && m_diagnosis.isEmpty())
        return;
    m_diagnosis = text;
    if (text.isEmpty())
        emit withdrawn();
    emit diagnosisChanged();
}

void Messages::withdraw()
{
    emit withdrawn();
    setDiagnosis({});
}

} // namespace ndtune
