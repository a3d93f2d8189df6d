#include "gui/shell/startpage.h"

#include "engine/qt/qtext.h"
#include "gui/widgets/look.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QCommandLinkButton>
#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QListWidgetItem>

#include <ranges>

namespace ndtune {

namespace {

/// Short enough that the first result comes within 20 s, even where the driver compiles for each local size.
constexpr double firstSampleSeconds = 10;

} // namespace

StartPage::StartPage(OpenWork& work, Tuning& tuning)
    : m_work(work), m_tuning(tuning), m_recent(makeList("Recent files")), m_samples(makeList("Samples"))
{
    auto* recent = new QWidget;
    recent->setLayout(column({heading("Recent files"), m_recent}));
    recent->setMaximumHeight(10 * fontMetrics().height());
    auto* lists = new QWidget;
    lists->setLayout(column({recent, heading("Samples"), m_samples}));
    lists->setMaximumSize(64 * fontMetrics().horizontalAdvance('n'), 32 * fontMetrics().height());
    QBoxLayout* layout = row({nullptr, makeChoices(), lists, nullptr}, 12);
    layout->setStretch(2, 100);
    layout->setStretch(0, 1);
    layout->setStretch(3, 1);
    layout->setSpacing(20);
    setLayout(layout);
    connect(&work, &OpenWork::listChanged, this, &StartPage::list);
}

QWidget* StartPage::makeChoices()
{
    auto* logo = new QLabel;
    logo->setPixmap(namedIcon("ndtune").pixmap({52, 52}, devicePixelRatioF()));
    QLabel* title = plainLabel("NDTune");
    scaleFont(title, 2, true);
    QLabel* subtitle = plainLabel("Make an OpenCL kernel faster, and see why.");
    makeQuiet(subtitle);
    QBoxLayout* top = row({logo, nullptr}, 6);
    top->insertLayout(1, column({title, subtitle}));
    top->setSpacing(12);

    QBoxLayout* choices = column({nullptr});
    choices->setSpacing(0);
    choices->addLayout(top);
    const auto offer = [&](const char* icon, const QString& text, const QString& description, auto act) {
        auto* button = new QCommandLinkButton(text, description);
        button->setIcon(namedIcon(icon));
        button->setObjectName(icon);
        connect(button, &QAbstractButton::clicked, this, act);
        choices->addWidget(button);
        if (focusProxy() == nullptr)
            setFocusProxy(button);
    };
    offer("open", "Open your kernel", "A .cl file, a problem, a run or a table. Or drop it.",
          &StartPage::openRequested);
    offer("capture", "Speed up a program", "Give its command. It needs no change.", &StartPage::programRequested);
    offer("tune", "Tune a sample", "A slow stencil, on the chosen device.", &StartPage::tuneFirstSample);
    offer("map", "Explore a GPU", "A whole space, as recorded on an H100.",
          [this] { m_work.open(samplesFolder() + "/transpose_3840x2160.csv"); });
    offer("help", "Take the tour", "The window in five minutes.", &StartPage::tourRequested);
    choices->addStretch();
    auto* content = new QWidget;
    content->setLayout(choices);
    QWidget* area = scrolling(content);
    area->setFixedWidth(50 * fontMetrics().horizontalAdvance('n'));
    return area;
}

void StartPage::tuneFirstSample()
{
    m_work.open(samplesFolder() + "/stencil.toml", [this](const TargetPointer& target) {
        m_tuning.tune(target, {.adjust = [](TuneOptions& options) {
                          options.mode = Mode::Auto;
                          options.budget.maxSeconds = firstSampleSeconds;
                      }});
    });
}

QListWidget* StartPage::makeList(const QString& name)
{
    auto* list = new QListWidget;
    list->setAccessibleName(name);
    list->setItemDelegate(new NoteDelegate(list));
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setMinimumSize(120, 40);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(list, signal, this,
                [this](const QListWidgetItem* item) { m_work.open(item->data(Qt::UserRole).toString()); });
    return list;
}

void StartPage::showEvent(QShowEvent*)
{
    list();
}

void StartPage::list()
{
    const auto add = [](QListWidget* list, const QString& name, const QString& note, const QString& source) {
        auto* item = new QListWidgetItem(name, list);
        item->setData(Qt::UserRole, source);
        item->setData(NoteDelegate::noteRole, note);
        item->setToolTip(literalHtml(note));
    };
    m_recent->clear();
    for (const QString& path : m_work.recentFiles())
        add(m_recent, QFileInfo(path).fileName(), QFileInfo(path).path(), path);
    m_recent->parentWidget()->setVisible(m_recent->count() > 0);
    for (const TargetPointer& sample : m_work.library() | std::views::drop(m_samples->count()))
        add(m_samples, sample->name(), toQt(sample->summary()->description), sample->source());
}

} // namespace ndtune
