#include "gui/shell/quitprompt.h"

#include "gui/shell/dialogs.h"
#include "gui/shell/workbench.h"
#include "gui/source/sourcepanel.h"

#include <QMessageBox>
#include <QTimer>

namespace ndtune {

bool confirmQuit(QWidget& window, Workbench& workbench, SourcePanel& source)
{
    QStringList unsaved = source.modifiedFiles();
    for (const EntryPointer& entry : workbench.entries()) {
        if (std::ranges::any_of(entry->runs, &RunRecord::unsaved))
            unsaved << "What you measured by hand of " + entry->name;
    }
    if (unsaved.isEmpty())
        return true;
    QMessageBox box(QMessageBox::Warning, "Quit NDTune", "Save these before quitting?\n\n" + unsaved.join('\n'),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window);
    box.setTextFormat(Qt::PlainText);
    if (const int answer = box.exec(); answer != QMessageBox::Save)
        return answer == QMessageBox::Discard;

    const auto saveSources = [&window, &source] {
        source.saveAll([&window] { QTimer::singleShot(0, &window, &QWidget::close); });
    };
    if (!workbench.hasUnsavedRuns())
        saveSources();
    else if (const QString path = askToSave(&window, "Save Runs", "measured", "Runs (*.jsonl)"); !path.isEmpty())
        workbench.saveRuns(path, workbench.unsavedRuns(), saveSources);
    return false;
}

} // namespace ndtune
