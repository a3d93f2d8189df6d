#pragma once

#include "gui/model/explanations.h"
#include "gui/model/measuring.h"

#include <QString>
#include <QWidget>

#include <vector>

class QBoxLayout;

namespace ndtune {

/// What costs the baseline and the focused configuration time, each with its line and something to try.
class FindingList : public QWidget {
    Q_OBJECT

public:
    /// The pictures stand below the first section, whose findings they show.
    FindingList(Selection& selection, Explanations& explanations, Measuring& measuring, QWidget* pictures);

    void refresh();

signals:
    void sourceRequested(const QString& file, int line);

private:
    struct Entry {
        QString heading; ///< of its section
        KernelFinding finding;
        bool isHazard = false;
        bool isOfRewrite = false; ///< its line is not in the user's file
    };

    std::vector<Entry> entries() const;
    QWidget* makeCard(const Entry& entry);

    Selection& m_selection;
    Explanations& m_explanations;
    Measuring& m_measuring;
    QBoxLayout* m_first;
    QBoxLayout* m_rest;
    QString m_shown; ///< a digest, so that buttons stay while nothing changes
};

} // namespace ndtune
