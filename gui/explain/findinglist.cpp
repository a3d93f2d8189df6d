#include "gui/explain/findinglist.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/rewrite/recipe.h"
#include "engine/session/rewritestage.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QColor>
#include <QLabel>
#include <QLayoutItem>
#include <QPalette>
#include <QToolButton>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

namespace ndtune {

namespace {

QString tryText(const std::string& steps)
{
    const Recipe recipe = parseRecipe(steps);
    const auto kinds = allRewriteKinds();
    const auto kind = std::ranges::find_if(kinds, [&](RewriteKind each) { return recipe.has(each); });
    return (kind == kinds.end() ? "Rewrite" : rewriteTitle(*kind)) + ": try it";
}

} // namespace

FindingList::FindingList(Selection& selection, Explanations& explanations, Measuring& measuring, QWidget* pictures)
    : m_selection(selection), m_explanations(explanations), m_measuring(measuring), m_first(column({})),
      m_rest(column({}))
{
    setAccessibleName("Findings");
    QBoxLayout* layout = column({pictures});
    layout->insertLayout(0, m_first);
    layout->addLayout(m_rest);
    setLayout(layout);
}

std::vector<FindingList::Entry> FindingList::entries() const
{
    const auto focus = m_explanations.focus();
    const Explanation* focused = focus ? m_explanations.of(*focus) : nullptr;
    if (!focused)
        return {};
    const bool rewritten = !recipeOf(*focus).empty();
    std::vector<Entry> found;
    for (const Hazard& hazard : focused->hazards)
        found.push_back({"Faults in the kernel", {.place = hazard.place, .text = toString(hazard)}, true, rewritten});
    const RunIndex& index = m_selection.run()->index();
    const Explanation* baseline = m_explanations.of(index.baseline());
    if (baseline && baseline != focused) {
        const bool gains = focused->measuredMs > 0 && focused->measuredMs < baseline->measuredMs;
        for (const KernelFinding& finding : gains ? baseline->findings : std::vector<KernelFinding>()) {
            const auto same = std::ranges::find(focused->findings, finding.kind, &KernelFinding::kind);
            if (finding.gain > 1 && (same == focused->findings.end() || same->gain < finding.gain / 1.1))
                found.push_back({"Why the baseline is slower",
                                 {finding.kind, finding.place, finding.text, finding.gain, finding.rewrite}});
        }
        if (const auto unexplained = unexplainedDifference(*baseline, *focused))
            found.push_back({gains ? "Why the baseline is slower" : "Against the baseline", *unexplained});
    }
    const QString name = rewritten                                          ? "the rewrite (by its own lines)"
                         : focus->parameters.empty() && focused != baseline ? configurationText(*focus)
                         : focused == baseline                              ? "the baseline"
                                                                            : "this one";
    for (const KernelFinding& finding : focused->findings)
        found.push_back({"What limits " + name, finding, false, rewritten});
    return found;
}

QWidget* FindingList::makeCard(const Entry& entry)
{
    const KernelFinding& finding = entry.finding;
    QLabel* text = plainLabel(toQt(finding.text), true);
    text->setObjectName("finding");
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setTextColour(text, entry.isHazard ? accents(palette()).bad : QColor());
    QBoxLayout* buttons = row({nullptr});
    const auto offer = [&](const QString& words, const QString& tip, const std::function<void()>& act) {
        auto* button = new QToolButton;
        button->setText(words);
        button->setToolTip(literalHtml(tip));
        connect(button, &QToolButton::clicked, this, act);
        buttons->insertWidget(buttons->count() - 1, button);
    };
    if (!finding.rewrite.empty() && !entry.isOfRewrite && m_selection.target()->isEditable())
        offer(tryText(finding.rewrite),
              "Build it with " + toQt(finding.rewrite) +
                  ", check it, time it, and show the diff. Your file stays as it is.",
              [this, recipe = finding.rewrite] { m_explanations.tryRewrite(recipe); });
    if (finding.lws && m_measuring.isPossible())
        offer("Try " + toQt(toString(*finding.lws)), "Measure this local size",
              [this, lws = *finding.lws] { m_measuring.measureTyped(toQt(toString(lws))); });
    if (finding.place.line > 0 && !entry.isOfRewrite)
        offer(QString("Line %1").arg(finding.place.line), "Show it in the source",
              [this, place = finding.place] { emit sourceRequested(toQt(place.file), static_cast<int>(place.line)); });
    auto* card = new QWidget;
    card->setAutoFillBackground(true);
    card->setBackgroundRole(QPalette::Base);
    QBoxLayout* layout = column({text}, 6);
    layout->addLayout(buttons);
    card->setLayout(layout);
    return card;
}

void FindingList::refresh()
{
    const std::vector<Entry> listed = entries();
    QString digest = QString::number(palette().cacheKey()) + (m_measuring.isPossible() ? "+" : "-");
    for (const Entry& entry : listed)
        digest += entry.heading + toQt(entry.finding.text);
    if (std::exchange(m_shown, digest) == digest)
        return;
    for (QBoxLayout* layout : {m_first, m_rest}) {
        while (const QLayoutItem* old = layout->takeAt(0)) {
            old->widget()->hide();
            old->widget()->deleteLater();
            delete old;
        }
    }
    QString section;
    for (const Entry& entry : listed) {
        QBoxLayout* layout = entry.heading == listed.front().heading ? m_first : m_rest;
        if (std::exchange(section, entry.heading) != entry.heading)
            layout->addWidget(heading(entry.heading));
        layout->addWidget(makeCard(entry));
    }
}

} // namespace ndtune
