#include "gui/shell/quitprompt.h"

#include "gui/source/sourcepanel.h"
#include "gui/widgets/dialogs.h"

#include <QMessageBox>
#include <QTimer>
#include <QWidget>

namespace ndtune {

void confirmQuit(QWidget& window, OpenWork& work, Exports& exports, SourcePanel& source,
                 const std::function<void()>& then)
{
    QStringList unsaved = source.modifiedFiles();
    for (const TargetPointer& target : work.targets()) {
        if (target->hasUnsavedRuns())
            unsaved << "What you measured by hand of " + target->name();
    }
    if (unsaved.isEmpty())
        return then();
    QMessageBox box(QMessageBox::Warning, "Quit NDTune", "Save these before quitting?\n\n" + unsaved.join('\n'),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    if (answer == QMessageBox::Discard)
        return then();
    if (answer != QMessageBox::Save)
        return;
    // `then` may ask again, and a dialog inside a job's callback would hold up the other jobs' events.
    const auto saveSources = [&window, &source, then] {
        source.saveAll([&window, then] { QTimer::singleShot(0, &window, then); });
    };
    if (work.unsavedRuns().empty())
        saveSources();
    else if (const QString path = askToSave(&window, "Save Runs", "measured", "Runs (*.jsonl)"); !path.isEmpty())
        exports.saveRuns(path, work.unsavedRuns(), saveSources);
}

} // namespace ndtune
