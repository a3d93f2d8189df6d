#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QModelIndex>
#include <QPainter>
#include <QSize>
#include <QString>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>
#include <QWidget>

class QBoxLayout;
class QComboBox;
class QAction;
class QFormLayout;
class QLabel;
class QMenu;
class QToolButton;
class QPalette;

namespace ndtune {

enum class Theme { System, Light, Dark };
void applyTheme(Theme theme);

/// The colours that carry a meaning, chosen to be read on the palette's background.
struct Accents {
    QColor good;
    QColor warning;
    QColor bad;
    QColor baseline;
    QColor other;
    QColor quiet; ///< for text of the second rank
};
Accents accents(const QPalette& palette);
QColor blend(const QColor& from, const QColor& to, double part);

/// resources/icons/NAME.svg, drawn in the palette's colour for text.
QIcon namedIcon(const QString& name);

/// A label that never reads its text as markup.
QLabel* plainLabel(const QString& text = {}, bool wraps = false);
/// One plain line that is cut short where it does not fit, and then shows whole in its tooltip.
QLabel* elidedLabel();
/// The title of a section.
QLabel* heading(const QString& text);
/// For a menu, a tab or a button, which would take "&" for a shortcut's mark.
QString menuText(QString text);
/// An invalid colour restores the palette's own.
void setTextColour(QWidget* widget, const QColor& colour);
QFont fixedFont();
/// For axes and legends.
QFont smallFont(QFont font);
QToolButton* actionButton(QAction* action);
QToolButton* menuButton(const QString& text, QMenu* menu);
QFormLayout* compactForm();
/// Follows changes of the palette, which a colour set by hand would not.
void makeQuiet(QLabel* label);
void scaleFont(QWidget* widget, double factor, bool bold = false);

/// A column or row of widgets with even margins. A null widget is a stretch.
QBoxLayout* column(std::initializer_list<QWidget*> widgets, int margin = 0);
QBoxLayout* row(std::initializer_list<QWidget*> widgets, int margin = 0);

/// The widget in a frameless area that scrolls up and down only.
QWidget* scrolling(QWidget* content);
/// Draws a second, quiet text in a column after an item's own.
class NoteDelegate : public QStyledItemDelegate {
public:
    static constexpr int noteRole = Qt::UserRole + 100;

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

/// Lets the list of a narrow box show its items whole.
void fitPopup(QComboBox* box);

} // namespace ndtune
