#pragma once

#include "gui/model/tuning.h"

#include <QShowEvent>
#include <QString>
#include <QWidget>

class QListWidget;

namespace ndtune {

/// What the window shows while no kernel is chosen: the ways to begin, recent files, and the samples.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(OpenWork& work, Tuning& tuning);

signals:
    void openRequested();
    void programRequested();
    void tourRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeChoices();
    QListWidget* makeList(const QString& name);
    void list();
    void tuneFirstSample();

    OpenWork& m_work;
    Tuning& m_tuning;
    QListWidget* m_recent;
    QListWidget* m_samples;
};

} // namespace ndtune
