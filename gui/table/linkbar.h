#pragma once

#include "gui/model/tableprogram.h"

#include <QDir>
#include <QWidget>

#include <memory>

class QLabel;
class QLineEdit;
class QPushButton;

namespace ndtune {

/// The command of the program that loads the current table, with the buttons that link the two and retune rows.
class LinkBar : public QWidget {
public:
    LinkBar(Tables& tables, TableProgram& program);

private:
    QDir tableFolder() const;
    void refresh();

    Tables& m_tables;
    TableProgram& m_program;
    QLineEdit* m_command;
    QLineEdit* m_folder;
    QPushButton* m_link;
    QPushButton* m_retune;
    QLabel* m_status;
    std::weak_ptr<const TableLinks> m_shown;
};

} // namespace ndtune
