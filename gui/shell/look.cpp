#include "gui/shell/look.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QFile>
#include <QIconEngine>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>
#include <QSvgRenderer>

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
    QFile file(toQt(installedPath("share/ndtune/resources/icons/")) + name + ".svg");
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
