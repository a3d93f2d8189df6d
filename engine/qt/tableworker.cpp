#include "engine/qt/tableworker.h"

namespace ndtune {

void TableWorker::start(QObject* receiver, std::function<void()> work, std::function<void()> done, Failed failed)
{
    m_thread.start(
        [this, alive = QPointer(receiver), work = std::move(work), done = std::move(done), failed = std::move(failed)] {
            std::optional<QString> cause;
            try {
                work();
            } catch (const std::exception& error) {
                cause = QString::fromUtf8(error.what());
            }
            const auto deliver = [alive, cause, done, failed] {
                if (alive && cause)
                    failed(*cause);
                else if (alive)
                    done();
            };
            QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
        });
}

} // namespace ndtune
