#pragma once

#include <QString>
#include <QStringList>

#include <functional>

class QBoxLayout;
class QDialog;
class QWidget;

namespace ndtune {

/// Adds OK and Cancel, and runs the dialog. An InputError from `accept` is shown, and the dialog stays open.
bool runDialog(QDialog& dialog, QBoxLayout* layout, const std::function<void()>& accept);

inline constexpr const char* pictureFilePatterns = "*.png *.jpg *.jpeg *.bmp *.pgm *.ppm *.gif *.tga";

/// The file dialogs, which start where the last one ended, and at first in the working folder.
QString askToOpen(QWidget* parent, const QString& title, const QString& filter);
QStringList askToOpenSeveral(QWidget* parent, const QString& title, const QString& filter);
/// A name without an ending gets the chosen filter's.
QString askToSave(QWidget* parent, const QString& title, const QString& name, const QString& filter);

} // namespace ndtune
