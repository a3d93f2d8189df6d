#include "gui/program/kernellist.h"

#include "engine/program/optimizepage.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace ndtune {

namespace {

// Each is a share of the longest bar.
constexpr int beforeRole = Qt::UserRole;
constexpr int afterRole = Qt::UserRole + 1;
constexpr int confirmedRole = Qt::UserRole + 2;
constexpr int outcomeRole = Qt::UserRole + 3;
constexpr QChar columnGap(0x2002);

/// Keeps the columns apart, and colours an outcome. A style sheet could, but would not follow the palette.
class KernelTextDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        option->text = columnGap + option->text + columnGap;
        const QVariant outcome = index.data(outcomeRole);
        if (outcome == static_cast<int>(KernelOutcome::Faster))
            option->palette.setColor(QPalette::Text, accents(option->palette).good);
        else if (outcome == static_cast<int>(KernelOutcome::ChangedOutput))
            option->palette.setColor(QPalette::Text, accents(option->palette).warning);
    }
};

class TimeBarsDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        Accents colours = accents(option.palette);
        if (option.state & QStyle::State_Selected)
            colours.quiet = colours.good = option.palette.color(QPalette::HighlightedText);
        const QRectF room = option.rect.adjusted(6, 5, -6, -5);
        const auto bar = [&](int role, double top, const QBrush& brush) {
            if (const QVariant share = index.data(role); share.isValid())
                painter->fillRect(
                    QRectF(room.left(), top, std::max(1.0, room.width() * share.toDouble()), room.height() / 2 - 1),
                    brush);
        };
        bar(beforeRole, room.top() + (index.data(afterRole).isValid() ? 0 : room.height() / 4), colours.quiet);
        bar(afterRole, room.center().y() + 1,
            QBrush(colours.good, index.data(confirmedRole).toBool() ? Qt::SolidPattern : Qt::Dense4Pattern));
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {16 * option.fontMetrics.height(), 2 * option.fontMetrics.height()};
    }
};

void describeKernel(QTreeWidgetItem& item, const KernelReport& kernel, double longestMs, bool isTuned)
{
    const bool confirmed = kernel.outcome == KernelOutcome::Faster;
    const bool gains = kernel.afterMs > 0 &&
                       (confirmed || (kernel.outcome == KernelOutcome::Pending && kernel.afterMs < kernel.beforeMs));
    item.setText(ProgramKernelList::Name, toQt(kernel.name));
    item.setText(ProgramKernelList::Launches,
                 countText(kernel.launches) + " of " + toQt(kernel.sizes).replace('x', "×"));
    item.setText(ProgramKernelList::Share,
                 kernel.share < 0.005 ? "<1%" : QString::number(100 * kernel.share, 'f', 0) + "%");
    item.setData(ProgramKernelList::Bars, beforeRole, kernel.beforeMs / longestMs);
    item.setData(ProgramKernelList::Bars, afterRole, gains ? QVariant(kernel.afterMs / longestMs) : QVariant());
    item.setData(ProgramKernelList::Bars, confirmedRole, confirmed);
    item.setText(ProgramKernelList::Before, timeText(kernel.beforeMs));
    item.setText(ProgramKernelList::After, gains ? timeText(kernel.afterMs) : QString());
    item.setText(ProgramKernelList::Gain, gains ? ratioText(kernel.beforeMs / kernel.afterMs) : QString());
    item.setText(ProgramKernelList::Outcome, gains && !confirmed ? "To be confirmed"
                                             : isTuned && kernel.outcome == KernelOutcome::Pending
                                                 ? "Tuning…"
                                                 : toQt(outcomeTitle(kernel.outcome)));
    for (const int column : {ProgramKernelList::Gain, ProgramKernelList::Outcome})
        item.setData(column, outcomeRole, static_cast<int>(kernel.outcome));
    item.setText(ProgramKernelList::Detail, toQt(kernel.detail));
    item.setToolTip(ProgramKernelList::Name, literalHtml(countText(kernel.launches, "launch", "launches") + " of " +
                                                         toQt(kernel.sizes) + ", on " + toQt(kernel.device)));
    item.setToolTip(ProgramKernelList::Detail, literalHtml(toQt(kernel.detail)));
    for (const int column :
         {ProgramKernelList::Share, ProgramKernelList::Before, ProgramKernelList::After, ProgramKernelList::Gain})
        item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
}

} // namespace

ProgramKernelList::ProgramKernelList()
{
    setObjectName("programKernels");
    setAccessibleName("The program's kernels");
    QStringList titles;
    for (const char* title : {"Kernel", "Launches and size", "Share", "Device time", "Before", "After", "Gain",
                              "Result", "What did it, or why not"})
        titles << columnGap + QString(title) + columnGap;
    setHeaderLabels(titles);
    for (const int column : {Share, Before, After, Gain})
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    setItemDelegate(new KernelTextDelegate(this));
    setItemDelegateForColumn(Bars, new TimeBarsDelegate(this));
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setMaximumSectionSize(24 * fontMetrics().height());
    header()->setSectionsMovable(false);
}

void ProgramKernelList::setKernels(const std::vector<KernelReport>& kernels, const std::string& tuned)
{
    const auto count = static_cast<int>(kernels.size());
    while (topLevelItemCount() > count)
        delete topLevelItem(count);
    while (topLevelItemCount() < count)
        new QTreeWidgetItem(this);
    double longestMs = 1e-9;
    for (const KernelReport& kernel : kernels)
        longestMs = std::max({longestMs, kernel.beforeMs, kernel.afterMs});
    for (int index = 0; index < count; ++index) {
        const KernelReport& kernel = kernels[static_cast<std::size_t>(index)];
        describeKernel(*topLevelItem(index), kernel, longestMs, kernel.name == tuned);
    }
}

} // namespace ndtune
