#include "gui/widgets/dialogs.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QObject>
#include <QWidget>

namespace ndtune {

bool runDialog(QDialog& dialog, QBoxLayout* layout, const std::function<void()>& accept)
{
    QLabel* fault = plainLabel({}, true);
    fault->setStyleSheet("color:" + accents(dialog.palette()).bad.name());
    fault->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    layout->addWidget(fault);
    layout->addWidget(buttons);
    layout->setSpacing(8);
    dialog.setLayout(layout);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        try {
            accept();
            dialog.accept();
        } catch (const InputError& error) {
            fault->setText(toQt(error.what()));
            fault->show();
        }
    });
    return dialog.exec() == QDialog::Accepted;
}

QString askToOpen(QWidget* parent, const QString& title, const QString& filter)
{
    return QFileDialog::getOpenFileName(parent, title, {}, filter);
}

QStringList askToOpenSeveral(QWidget* parent, const QString& title, const QString& filter)
{
    return QFileDialog::getOpenFileNames(parent, title, {}, filter);
}

QString askToSave(QWidget* parent, const QString& title, const QString& name, const QString& filter)
{
    QFileDialog dialog(parent, title, {}, filter);
    dialog.selectFile(name);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto follow = [&dialog](const QString& chosen) {
        dialog.setDefaultSuffix(chosen.section("*.", 1, 1).section(')', 0, 0).trimmed());
    };
    follow(filter);
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, follow);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

} // namespace ndtune
