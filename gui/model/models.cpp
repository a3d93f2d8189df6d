#include "gui/model/models.h"

#include <QObject>

namespace ndtune {

Models::Models()
{
    QObject::connect(&jobs, &Jobs::noted, &messages, [this](Severity severity, const QString& text) {
        if (severity == Severity::Warning)
            messages.warn(text);
        else
            messages.log(text);
    });
    QObject::connect(&work, &OpenWork::tableOpened, &tables, &Tables::open);
    QObject::connect(&tables, &Tables::opened, &work, &OpenWork::addRecentFile);
    QObject::connect(&devices, &Devices::changed, &tables, [this] {
        CheckContext context = *tables.context();
        context.device = devices.chosen();
        tables.setContext(std::move(context));
    });
}

} // namespace ndtune
