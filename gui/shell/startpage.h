#pragma once

#include <QWidget>

namespace ndtune {

class Workbench;

/// What the window shows while nothing is chosen: the four ways to begin.
class StartPage : public QWidget {
    Q_OBJECT

public:
    explicit StartPage(Workbench& workbench);

signals:
    void openRequested();
    void captureRequested();
    void tourRequested();
};

} // namespace ndtune
