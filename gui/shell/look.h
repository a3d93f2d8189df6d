#pragma once

#include <QColor>
#include <QIcon>

class QBoxLayout;
class QComboBox;
class QLabel;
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
/// Follows changes of the palette, which a colour set by hand would not.
void makeQuiet(QLabel* label);
void scaleFont(QWidget* widget, double factor, bool bold = false);

/// A column or row of widgets with even margins. A null widget is a stretch.
QBoxLayout* column(std::initializer_list<QWidget*> widgets, int margin = 0);
QBoxLayout* row(std::initializer_list<QWidget*> widgets, int margin = 0);

/// The widget in a frameless area that scrolls up and down only.
QWidget* scrolling(QWidget* content);
/// Lets the list of a narrow box show its items whole.
void fitPopup(QComboBox* box);

} // namespace ndtune
