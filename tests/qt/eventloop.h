#pragma once

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QTimer>

namespace ndtune::test {

/// Makes the test program's one application object. It is never destroyed, because Qt's own statics go first.
template <typename Application = QCoreApplication>
void ensureApplication()
{
    static char name[] = "test";
    static char* arguments[] = {name, nullptr};
    static int count = 1;
    [[maybe_unused]] static const auto* const application = new Application(count, arguments);
}

/// Runs the event loop until the condition holds. The limit only keeps a broken test from hanging.
template <typename Condition>
bool waitUntil(Condition&& holds, int seconds = 240)
{
    const QDeadlineTimer deadline(seconds * 1000);
    while (!holds()) {
        if (deadline.hasExpired())
            return false;
        QEventLoop loop;
        QTimer::singleShot(10, &loop, &QEventLoop::quit);
        loop.exec();
    }
    return true;
}

} // namespace ndtune::test
