#include "gui/browser/searchform.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/search/strategies.h"
#include "gui/browser/searchoptions.h"
#include "gui/model/selection.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSignalBlocker>
#include <QSpinBox>

#include <algorithm>
#include <optional>

namespace ndtune {

SearchForm::SearchForm(Selection& selection, Tuning& tuning)
    : Panel(selection), m_tuning(tuning), m_rewriteSection(makeRewrites()), m_mode(new QComboBox),
      m_seconds(new QSpinBox), m_plan(plainLabel({}, true))
{
    m_mode->setAccessibleName("Mode");
    m_mode->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_mode->setMinimumContentsLength(4);
    for (const StrategyEntry& strategy : searchStrategies()) {
        m_mode->addItem(modeText(strategy.mode), static_cast<int>(strategy.mode));
        m_mode->setItemData(m_mode->count() - 1, strategy.description, Qt::ToolTipRole);
    }
    fitPopup(m_mode);
    m_seconds->setAccessibleName("Time budget");
    m_seconds->setToolTip("The most time for each search");
    m_seconds->setRange(0, 86400);
    m_seconds->setSingleStep(10);
    m_seconds->setSuffix(" s");
    m_seconds->setSpecialValueText("no limit");
    m_seconds->setKeyboardTracking(false);
    makeQuiet(m_plan);
    auto* more = new QPushButton(namedIcon("options"), "More options…");

    QFormLayout* form = compactForm();
    form->addRow(heading("Search"));
    form->addRow("Mode", m_mode);
    form->addRow("Budget", m_seconds);
    form->addRow(m_plan);
    form->addRow(more);
    QBoxLayout* layout = column({m_rewriteSection});
    layout->addLayout(form);
    layout->setSpacing(8);
    setLayout(layout);

    connect(m_mode, &QComboBox::activated, this, &SearchForm::apply);
    connect(m_seconds, &QSpinBox::valueChanged, this, &SearchForm::apply);
    connect(more, &QPushButton::clicked, this, [this] { editSearchOptions(this, m_tuning); });
    connect(&tuning, &Tuning::optionsChanged, this, &SearchForm::showOptions);
    showOptions();
}

QWidget* SearchForm::makeRewrites()
{
    auto* section = new QWidget;
    QBoxLayout* layout = column({heading("Rewrites")});
    layout->setSpacing(0);
    for (const RewriteKind kind : allRewriteKinds()) {
        auto* box = new QCheckBox(rewriteTitle(kind));
        box->setObjectName("rewrite." + toQt(toString(kind)));
        box->setToolTip(rewriteMeaning(kind));
        box->setMinimumWidth(60);
        connect(box, &QCheckBox::clicked, this, &SearchForm::apply);
        layout->addWidget(box);
        m_rewrites.emplace_back(kind, box);
    }
    section->setLayout(layout);
    return section;
}

void SearchForm::apply()
{
    TuneOptions options = m_tuning.options();
    options.mode = static_cast<Mode>(m_mode->currentData().toInt());
    options.budget.maxSeconds = m_seconds->value() ? std::optional<double>(m_seconds->value()) : std::nullopt;
    options.rewrite.kinds.clear();
    for (const auto& [kind, box] : m_rewrites) {
        if (box->isChecked())
            options.rewrite.kinds.push_back(kind);
    }
    m_tuning.setOptions(options);
}

void SearchForm::showOptions()
{
    const TuneOptions& options = m_tuning.options();
    const QSignalBlocker blocker(m_seconds);
    m_mode->setCurrentIndex(m_mode->findData(static_cast<int>(options.mode)));
    m_mode->setToolTip(strategyFor(options.mode).description);
    m_seconds->setValue(qRound(options.budget.maxSeconds.value_or(0)));
    for (const auto& [kind, box] : m_rewrites)
        box->setChecked(std::ranges::count(options.rewrite.kinds, kind) > 0);
}

void SearchForm::finishTyping()
{
    m_seconds->interpretText();
}

void SearchForm::refresh()
{
    const TargetPointer& target = m_selection.target();
    m_rewriteSection->setVisible(target && target->isEditable());
    RunPointer run = target ? target->plan(m_selection.stage()) : nullptr;
    if (!run)
        run = m_selection.run();
    if (!run)
        return m_plan->setText(" ");
    double least = 0;
    double most = 0;
    for (const RunPointer& plan : target->plans()) {
        least += plan->origin().leastSeconds;
        most += plan->origin().mostSeconds;
    }
    QStringList lines{countText(std::max<std::size_t>(1, run->info().space->size()), "candidate", "candidates") +
                      (most > 0 ? ", " + durationText(least, most) : "")};
    if (isAclMode(run->info().mode))
        lines << "They are Arm Compute Library's list, and not every legal size.";
    QStringList examples;
    if (most > 0)
        examples << "The time is an estimate for every stage, from the baseline's launches. Some drivers, such as "
                    "PoCL, compile each size that they have not cached.";
    std::uint64_t excluded = 0;
    for (const Exclusion& exclusion : run->info().exclusions) {
        excluded += exclusion.count;
        examples << countText(exclusion.count) + " excluded: " + toQt(exclusion.reason) + ", such as " +
                        configurationText(exclusion.example);
    }
    if (excluded > 0)
        lines << countText(excluded) + " excluded (hover for why)";
    m_plan->setText(lines.join('\n'));
    m_plan->setToolTip(literalHtml(examples.join('\n')));
}

} // namespace ndtune
