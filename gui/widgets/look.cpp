#include "gui/widgets/look.h"

#include "engine/qt/qtext.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QByteArray>
#include <QComboBox>
#include <QEvent>
#include <QFile>
#include <QFontMetrics>
#include <QFormLayout>
#include <QFrame>
#include <QHelpEvent>
#include <QIODevice>
#include <QIconEngine>
#include <QLabel>
#include <QMenu>
#include <QPaintEvent>
#include <QPainter>
#include <QPalette>
#include <QPixmap>
#include <QRect>
#include <QScrollArea>
#include <QSizePolicy>
#include <QStyle>
#include <QSvgRenderer>
#include <QToolButton>
#include <QToolTip>

#include <algorithm>

namespace ndtune {
namespace {

class PaletteIcon : public QIconEngine {
public:
    explicit PaletteIcon(QByteArray svg) : m_svg(std::move(svg)) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override
    {
        const QColor colour =
            QApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                          mode == QIcon::Selected ? QPalette::HighlightedText : QPalette::WindowText);
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", colour.name().toLatin1())).render(painter, rect);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }
    QIconEngine* clone() const override { return new PaletteIcon(m_svg); }

private:
    QByteArray m_svg;
};

class ElidedLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent*) override
    {
        const QString shown = fontMetrics().elidedText(text().simplified(), Qt::ElideRight, contentsRect().width());
        QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()), shown);
    }

    bool event(QEvent* event) override
    {
        if (event->type() != QEvent::ToolTip || !toolTip().isEmpty() ||
            fontMetrics().horizontalAdvance(text()) <= width())
            return QLabel::event(event);
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), literalHtml(text()), this);
        return true;
    }
};

QPalette makePalette(QColor window, QColor base, QColor button, QColor text)
{
    QPalette palette(button, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, blend(base, text, 0.04));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::Highlight, QColor(0x2b, 0x6c, 0xc4));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, base.lightness() < 128 ? QColor(0x7a, 0xb4, 0xff) : QColor(0x1b, 0x5c, 0xb4));
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.4));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.58));
    }
    return palette;
}

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets, int margin)
{
    auto* layout = new QBoxLayout(direction);
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(4);
    for (QWidget* widget : widgets) {
        if (widget)
            layout->addWidget(widget);
        else
            layout->addStretch();
    }
    return layout;
}

} // namespace

void applyTheme(Theme theme)
{
    static const QPalette system = QApplication::palette();
    if (theme == Theme::Dark)
        QApplication::setPalette(
            makePalette({0x2a, 0x2d, 0x32}, {0x1c, 0x1e, 0x22}, {0x36, 0x3a, 0x40}, {0xe4, 0xe6, 0xe9}));
    else if (theme == Theme::Light)
        QApplication::setPalette(makePalette({0xf0, 0xf1, 0xf3}, Qt::white, {0xf0, 0xf1, 0xf3}, {0x1c, 0x1e, 0x22}));
    else
        QApplication::setPalette(system);
}

QColor blend(const QColor& from, const QColor& to, double part)
{
    const auto mix = [part](int a, int b) { return qRound(a + (b - a) * part); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

Accents accents(const QPalette& palette)
{
    const QColor base = palette.color(QPalette::Base);
    const QColor quiet = blend(palette.color(QPalette::Text), base, 0.38);
    if (base.lightness() < 128)
        return {{0x5f, 0xd0, 0x8a}, {0xf0, 0xb4, 0x4c}, {0xff, 0x7b, 0x72},
                {0x6c, 0xb0, 0xff}, {0xd5, 0x9b, 0xf5}, quiet};
    return {{0x14, 0x7d, 0x3f}, {0xa8, 0x64, 0x00}, {0xc6, 0x28, 0x28}, {0x1b, 0x5c, 0xb4}, {0x9a, 0x45, 0xc8}, quiet};
}

QIcon namedIcon(const QString& name)
{
    QFile file(":/icons/" + name + ".svg");
    return file.open(QIODevice::ReadOnly) ? QIcon(new PaletteIcon(file.readAll())) : QIcon();
}

QLabel* plainLabel(const QString& text, bool wraps)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(wraps);
    if (wraps)
        label->setMinimumWidth(60);
    return label;
}

QLabel* elidedLabel()
{
    auto* label = new ElidedLabel;
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QLabel* heading(const QString& text)
{
    QLabel* label = plainLabel(text);
    scaleFont(label, 1, true);
    label->setContentsMargins(0, 3, 0, 2);
    return label;
}

QString menuText(QString text)
{
    return text.replace('&', "&&");
}

void setTextColour(QWidget* widget, const QColor& colour)
{
    QPalette coloured;
    if (colour.isValid())
        coloured.setColor(QPalette::WindowText, colour);
    widget->setPalette(coloured);
}

QFont smallFont(QFont font)
{
    font.setPointSizeF(font.pointSizeF() * 0.9);
    return font;
}

QFont fixedFont()
{
    QFont fixed("Monospace");
    fixed.setStyleHint(QFont::Monospace);
    fixed.setPointSizeF(QApplication::font().pointSizeF());
    return fixed;
}

QToolButton* actionButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setDefaultAction(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QToolButton* menuButton(const QString& text, QMenu* menu)
{
    auto* button = new QToolButton;
    button->setText(text + "  "); // room for the arrow
    button->setAutoRaise(true);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(menu);
    return button;
}

QFormLayout* compactForm()
{
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    form->setVerticalSpacing(3);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

void NoteDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    QStyledItemDelegate::paint(painter, option, index);
    const QFontMetrics& metrics = option.fontMetrics;
    const int name =
        std::max(21 * metrics.horizontalAdvance('n'), metrics.horizontalAdvance(index.data().toString()) + 16);
    const QRect area = option.rect.adjusted(name, 0, -4, 0);
    painter->setPen(option.state & QStyle::State_Selected ? option.palette.color(QPalette::HighlightedText)
                                                          : accents(option.palette).quiet);
    painter->drawText(area, Qt::AlignVCenter,
                      metrics.elidedText(index.data(noteRole).toString(), Qt::ElideRight, area.width()));
}

QSize NoteDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const
{
    return {1, option.fontMetrics.height() + 6};
}

void makeQuiet(QLabel* label)
{
    label->setForegroundRole(QPalette::PlaceholderText);
}

void scaleFont(QWidget* widget, double factor, bool bold)
{
    QFont font = widget->font();
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setBold(bold);
    widget->setFont(font);
}

QBoxLayout* column(std::initializer_list<QWidget*> widgets, int margin)
{
    return box(QBoxLayout::TopToBottom, widgets, margin);
}

QBoxLayout* row(std::initializer_list<QWidget*> widgets, int margin)
{
    return box(QBoxLayout::LeftToRight, widgets, margin);
}

QWidget* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

void fitPopup(QComboBox* box)
{
    box->view()->setMinimumWidth(std::min(700, box->view()->sizeHintForColumn(0) + 24));
}

} // namespace ndtune
