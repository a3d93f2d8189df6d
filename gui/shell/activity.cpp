#include "gui/shell/activity.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/model/tuning.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QLabel>
#include <QObject>
#include <QProgressBar>
#include <QStatusBar>
#include <QTimer>

#include <algorithm>

namespace ndtune {

void showActivity(QStatusBar& bar, Jobs& jobs, Tuning& tuning, const QList<QAction*>& toggles)
{

    QLabel* activity = plainLabel();
    auto* progress = new QProgressBar;
    progress->setFixedSize(160, 12);
    progress->setTextVisible(false);
    progress->setAccessibleName("Progress");
    progress->hide();
    bar.setSizeGripEnabled(false);
    bar.addPermanentWidget(activity);
    bar.addPermanentWidget(progress);
    for (QAction* toggle : toggles)
        bar.addPermanentWidget(actionButton(toggle));

    auto* pause = new QTimer(&bar);
    pause->setSingleShot(true);
    pause->setInterval(100);
    QObject::connect(pause, &QTimer::timeout, &bar, [=, &jobs, &tuning] {
        const QStringList titles = jobs.activity();
        QStringList parts = titles.mid(0, 1);
        const RunPointer live = tuning.liveRun();
        if (live) {
            const Progress& now = live->progress();
            parts << countText(now.tried) + " of " + countText(std::max(now.tried, now.candidates));
            if (now.failed > 0)
                parts << countText(now.failed) + " failed";
            if (now.secondsLeft)
                parts << durationText(*now.secondsLeft) + " left";
            progress->setValue(qRound(now.fraction * 1000));
        }
        if (titles.size() > 1)
            parts << QString("%1 queued").arg(titles.size() - 1);
        activity->setText(parts.join("   ·   "));
        progress->setMaximum(live ? 1000 : 0);
        progress->setVisible(!titles.isEmpty());
    });
    const auto soon = [pause] {
        if (!pause->isActive())
            pause->start();
    };
    QObject::connect(&tuning, &Tuning::progressed, &bar, soon);

    QObject::connect(&jobs, &Jobs::activityChanged, &bar, soon);
}

} // namespace ndtune
