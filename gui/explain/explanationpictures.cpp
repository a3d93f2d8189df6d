#include "gui/explain/explanationpictures.h"

#include "engine/qt/qtext.h"
#include "engine/session/rewritestage.h"
#include "gui/explain/rooflineview.h"
#include "gui/explain/warpview.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QColor>
#include <QComboBox>
#include <QLabel>
#include <QPalette>

#include <algorithm>

namespace ndtune {

namespace {

QColor colourOfRole(FigureColumn::Role role, const QPalette& palette)
{
    const Accents colours = accents(palette);
    const QColor colourOf[] = {colours.baseline, colours.good, colours.other};
    return colourOf[static_cast<int>(role)];
}

QString accessText(const ExplainedAccess& access)
{
    return QString("Line %1: %2 %3")
        .arg(access.place.line)
        .arg(access.kind == AccessKind::Load ? "reads" : "writes", toQt(access.buffer));
}

/// The bytes that it fetches and does not use, for each work-item.
double wasteOf(const ExplainedAccess& access)
{
    return access.perItem * access.sectorsPerRequest * (1 - access.usedShare);
}

} // namespace

ExplanationPictures::ExplanationPictures(Explanations& explanations)
    : m_explanations(explanations), m_rooflineTitle(heading("Against the device's peaks")),
      m_roofline(new RooflineView), m_warpTitle(heading({})), m_access(new QComboBox), m_warp(new WarpView)
{
    m_access->setAccessibleName("Access");
    m_access->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_access->setMinimumContentsLength(8);
    setLayout(column({m_warpTitle, m_access, m_warp, m_rooflineTitle, m_roofline}));
    connect(m_access, &QComboBox::activated, this, &ExplanationPictures::showAccess);
}

void ExplanationPictures::setColumns(const std::vector<FigureColumn>& columns)
{
    m_columns = columns;
    std::vector<RooflineView::Point> points;
    const Explanation* first = nullptr;
    for (const FigureColumn& each : columns) {
        if (const Explanation* explanation = m_explanations.of(each.configuration)) {
            points.push_back({explanation->roofline, colourOfRole(each.role, palette())});
            first = first ? first : explanation;
        }
    }
    m_roofline->setPoints(std::move(points));
    m_rooflineTitle->setVisible(!m_roofline->isHidden());
    listAccesses(first);
    showAccess();
}

void ExplanationPictures::listAccesses(const Explanation* explanation)
{
    m_accesses.clear();
    if (explanation) {
        m_warpTitle->setText(explanation->device.isCpu() ? "Bytes that one vector touches"
                                                         : "Bytes that one warp touches");
        std::ranges::copy_if(explanation->accesses, std::back_inserter(m_accesses), [](const ExplainedAccess& access) {
            return access.space == MemorySpace::Global && !access.warpOffsets.empty();
        });
    }
    std::ranges::stable_sort(m_accesses, std::greater(), wasteOf);
    const QString chosen = m_access->currentText();
    const int place = m_access->currentIndex();
    m_access->clear();
    for (const ExplainedAccess& access : m_accesses)
        m_access->addItem(accessText(access));
    if (m_access->itemText(place) == chosen)
        m_access->setCurrentIndex(std::max(0, place));
    for (QWidget* widget : std::initializer_list<QWidget*>{m_warpTitle, m_access, m_warp})
        widget->setVisible(!m_accesses.empty());
}

void ExplanationPictures::showAccess()
{
    if (m_accesses.empty())
        return;
    const ExplainedAccess& chosen = m_accesses[static_cast<std::size_t>(m_access->currentIndex())];
    std::vector<WarpView::Strip> strips;
    DeviceModel device;
    for (const FigureColumn& each : m_columns) {
        const Explanation* explanation = m_explanations.of(each.configuration);
        if (!explanation)
            continue;
        // A rewrite moves the lines.
        const bool anyLine = !recipeOf(each.configuration).empty();
        const auto same = std::ranges::find_if(explanation->accesses, [&](const ExplainedAccess& access) {
            return (anyLine || access.place.line == chosen.place.line) && access.buffer == chosen.buffer &&
                   access.kind == chosen.kind && !access.warpOffsets.empty();
        });
        if (same == explanation->accesses.end())
            continue;
        device = explanation->device;
        strips.push_back({each.title, colourOfRole(each.role, palette()), *same});
    }
    m_warp->setStrips(std::move(strips), device.warp.sectorBytes, device.isCpu() ? "cache line" : "sector");
}

} // namespace ndtune
