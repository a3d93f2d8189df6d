#include "gui/shell/activity.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <QLabel>
#include <QProgressBar>
#include <QStatusBar>
#include <QTimer>

namespace ndtune {

void showActivity(QStatusBar& bar, Workbench& workbench)
{
    QLabel* device = plainLabel();
    QLabel* activity = plainLabel();
    auto* progress = new QProgressBar;
    progress->setFixedSize(160, 12);
    progress->setTextVisible(false);
    progress->setAccessibleName("Progress");
    progress->hide();
    makeQuiet(device);
    device->setIndent(4);
    bar.addWidget(device);
    bar.addPermanentWidget(activity);
    bar.addPermanentWidget(progress);

    auto* pause = new QTimer(&bar);
    pause->setSingleShot(true);
    pause->setInterval(100);
    QObject::connect(pause, &QTimer::timeout, &bar, [=, &workbench] {
        const auto& chosen = workbench.device();
        device->setText((workbench.remote().name.isEmpty() ? "local" : workbench.remote().name) + " / " +
                        (chosen                         ? toQt(chosen->platform)
                         : workbench.isFindingDevices() ? "…"
                                                        : "no device"));
        const QStringList jobs = workbench.engine().activity();
        QStringList parts = jobs.mid(0, 1);
        const RunPointer& live = workbench.liveRun();
        if (live) {
            const Progress& now = live->progress;
            parts << countText(now.tried) + " of " + countText(std::max(now.tried, now.candidates));
            if (now.failed > 0)
                parts << countText(now.failed) + " failed";
            if (now.secondsLeft)
                parts << durationText(*now.secondsLeft) + " left";
            progress->setValue(qRound(now.fraction * 1000));
        }
        if (jobs.size() > 1)
            parts << QString("%1 queued").arg(jobs.size() - 1);
        activity->setText(parts.join("   ·   "));
        progress->setMaximum(live ? 1000 : 0);
        progress->setVisible(!jobs.isEmpty());
    });
    const auto soon = [pause] {
        if (!pause->isActive())
            pause->start();
    };
    QObject::connect(&workbench, &Workbench::progressed, &bar, soon);
    QObject::connect(&workbench, &Workbench::devicesChanged, &bar, soon);
    QObject::connect(&workbench.engine(), &Engine::activityChanged, &bar, soon);
}

} // namespace ndtune
