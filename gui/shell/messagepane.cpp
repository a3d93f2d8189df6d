#include "gui/shell/messagepane.h"

#include "gui/shell/problemlist.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QBoxLayout>
#include <QKeySequence>
#include <QPlainTextEdit>
#include <QSizePolicy>
#include <QTabBar>
#include <QTime>

namespace ndtune {

MessagePane::MessagePane(Messages& messages, Tables& tables)
    : m_problems(new ProblemList(messages, tables)), m_log(new QPlainTextEdit)
{
    m_log->setReadOnly(true);
    m_log->setMaximumBlockCount(5000);
    m_log->setAccessibleName("Log");
    m_log->setFont(fixedFont());
    setLayout(column({m_problems, m_log}));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumHeight(3 * fontMetrics().height());
    for (const char* title : {"Problems", "Log"}) {
        const auto page = static_cast<int>(m_toggles.size());
        auto* toggle = new QAction(title, this);
        toggle->setCheckable(true);
        toggle->setShortcut(QKeySequence(QString("Alt+%1").arg(page + 1)));
        connect(toggle, &QAction::triggered, this, [this, page](bool checked) { open(checked ? page : -1); });
        m_toggles << toggle;
    }
    open(-1);

    connect(&messages, &Messages::logged, this, [this](const QString& text) {
        m_log->appendPlainText(QTime::currentTime().toString("HH:mm:ss  ") + text.left(20000));
    });
    connect(m_problems, &ProblemList::listed, this, [this](int count) {
        m_toggles[0]->setText(count ? QString("Problems (%1)").arg(count) : "Problems");
        if (count == 0 && m_toggles[0]->isChecked())
            open(-1);
    });
    connect(m_problems, &ProblemList::placeRequested, this, [this] { open(0); });
}

void MessagePane::open(int page)
{
    m_problems->setVisible(page == 0);
    m_log->setVisible(page == 1);
    for (int each = 0; each < m_toggles.size(); ++each)
        m_toggles[each]->setChecked(each == page);
    setVisible(page >= 0);
}

} // namespace ndtune
