#pragma once

#include "gui/model/messages.h"
#include "gui/model/tables.h"

#include <QString>
#include <QTreeWidget>
#include <QTreeWidgetItem>

#include <vector>

namespace ndtune {

/// The latest failure line by line, and what is wrong with the current table's rows. A click goes to the place.
class ProblemList : public QTreeWidget {
    Q_OBJECT

public:
    ProblemList(Messages& messages, Tables& tables);

signals:
    void listed(int count);
    void placeRequested(const QString& file, int line, int column);
    void rowRequested(std::size_t row);

private:
    struct RowProblem {
        std::size_t row = 0;
        QString key;
        QString text;
    };

    void checkTable();
    void list();
    void goTo(const QTreeWidgetItem* item);

    Messages& m_messages;
    Tables& m_tables;
    std::vector<RowProblem> m_rowProblems;
    Job m_check;
};

} // namespace ndtune
