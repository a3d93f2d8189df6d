#include "gui/table/linkbar.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/format.h"
#include "engine/table/links.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <algorithm>
#include <utility>

namespace ndtune {

namespace {

QString linksText(const TableLinks& links)
{
    const auto used = static_cast<std::uint64_t>(
        std::ranges::count_if(links.rows, [](const auto& each) { return !each.second.empty(); }));
    return "The program uses " + countText(used) + " of " + countText(links.rows.size(), "row", "rows") + ". Its " +
           countText(links.launches, "launch takes ", "launches take ") + timeText(links.deviceMs) + " on " +
           toQt(links.device) + ".";
}

} // namespace

LinkBar::LinkBar(Tables& tables, TableProgram& program)
    : m_tables(tables), m_program(program), m_command(new QLineEdit), m_folder(new QLineEdit),
      m_link(new QPushButton("Link")), m_retune(new QPushButton(namedIcon("tune"), "Retune the Costliest Ten")),
      m_status(elidedLabel())
{
    m_command->setObjectName("linkCommand");
    m_command->setAccessibleName("The table's program");
    m_command->setPlaceholderText("./graph_mobilenet --target=CL --enable-tuner --tuner-file={table}");
    m_folder->setAccessibleName("The program's folder");
    m_folder->setPlaceholderText("the table's folder");
    m_link->setObjectName("link");
    m_retune->setObjectName("retuneCostliest");
    m_status->setObjectName("linkStatus");
    makeQuiet(m_status);
    QLabel* title = plainLabel("&Program");
    title->setBuddy(m_command);
    QBoxLayout* fields = row({title, m_command, plainLabel("in"), m_folder, m_link, m_retune});
    fields->setStretch(1, 4);
    fields->setStretch(3, 1);
    QBoxLayout* layout = column({m_status}, 4);
    layout->insertLayout(0, fields);
    setLayout(layout);

    for (const QLineEdit* field : {m_command, m_folder})
        connect(field, &QLineEdit::returnPressed, m_link, &QPushButton::click);
    connect(m_link, &QPushButton::clicked, this,
            [this] { m_program.link(m_command->text(), tableFolder().absoluteFilePath(m_folder->text())); });
    connect(m_retune, &QPushButton::clicked, &program, &TableProgram::retuneCostliest);
    connect(&tables, &Tables::changed, this, &LinkBar::refresh);
    connect(&program, &TableProgram::changed, this, &LinkBar::refresh);
    refresh();
}

QDir LinkBar::tableFolder() const
{
    return QFileInfo(m_tables.current().path()).dir();
}

void LinkBar::refresh()
{
    const auto& links = m_tables.current().links();
    setHidden(!m_tables.table()->format().isLinkable);
    if (std::exchange(m_shown, links).lock() != links && links) {
        m_command->setText(toQt(links->command));
        const QString folder = QDir::cleanPath(toQt(links->workingFolder));
        m_folder->setText(folder == tableFolder().path() ? "" : folder);
    }
    const QString notLinkable = m_program.whyNotLinkable();
    const QString notRetunable = m_program.whyNotRetunable();
    m_link->setText(links ? "Link Again" : "Link");
    m_link->setEnabled(notLinkable.isEmpty());
    m_link->setToolTip(notLinkable.isEmpty() ? "Run the program a few times, to find the launches that each row serves"
                                             : notLinkable);
    m_retune->setEnabled(notRetunable.isEmpty());
    m_retune->setToolTip(notRetunable.isEmpty() ? "Search the ten rows with the largest share of time, and keep the "
                                                  "sizes that make the program faster (Ctrl+F5)"
                                                : notRetunable);
    m_status->setText(m_program.isRunning() && !m_program.step().isEmpty() ? m_program.step() + "…"
                      : !notLinkable.isEmpty()                             ? notLinkable
                      : links                                              ? linksText(*links)
                              : "Link the table to the program that loads it, to see each row's share of the time and "
                                "to retune rows. {table} stands for this table.");
}

} // namespace ndtune
