#include "gui/shell/quitprompt.h"

#include "gui/source/sourcepanel.h"

#include <QMessageBox>
#include <QTimer>
#include <QWidget>

namespace ndtune {

void confirmQuit(QWidget& window, SourcePanel& source, const std::function<void()>& then)
{
    const QStringList unsaved = source.modifiedFiles();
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
    source.saveAll([&window, then] { QTimer::singleShot(0, &window, then); });
}

} // namespace ndtune
