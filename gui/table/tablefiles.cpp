#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/table/cheader.h"
#include "engine/table/devices.h"
#include "engine/table/formats.h"
#include "engine/table/limits.h"
#include "engine/table/tablefile.h"
#include "gui/table/tablepage.h"
#include "gui/table/tabletools.h"

#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMessageBox>
#include <QWidget>

#include <functional>

namespace ndtune {

namespace {

QString stemOf(const TableDocument& document)
{
    return QFileInfo(document.name()).completeBaseName();
}

QDir folderOf(const TableDocument& document)
{
    return document.path().isEmpty() || document.isReadOnly() ? QDir::current() : QFileInfo(document.path()).dir();
}

QString chooseFileToSave(TablePage& page, const QString& title, const QString& suffix, const QString& filters)
{
    QFileDialog dialog(
        &page, title,
        folderOf(page.document()).filePath(stemOf(page.document()) + (suffix.isEmpty() ? "" : "." + suffix)), filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

bool confirm(TablePage& page, const QString& question)
{
    QMessageBox box(QMessageBox::Question, TablePage::tr("Save Table"), question,
                    QMessageBox::Save | QMessageBox::Cancel, &page);
    box.setTextFormat(Qt::PlainText);
    return box.exec() == QMessageBox::Save;
}

void writeOnWorker(TablePage& page, std::function<QString()> write)
{
    page.document().runJob(
        &page, std::move(write), [&page](const QString& report) { page.post({Finding::Level::Note, report}); },
        [&page](const QString& cause) { page.postError(cause); });
}

} // namespace

QString chooseTableToOpen(QWidget* parent, const QString& title, const QString& nearPath)
{
    // MNN's and TNN's files have no suffix of their own.
    return QFileDialog::getOpenFileName(parent, title, QFileInfo(nearPath).path(),
                                        TablePage::tr("All files (*);;Tables of ACL and NDTune (*.csv *.json)"));
}

bool saveTablePage(TablePage& page, bool askForPath)
{
    TableDocument& document = page.document();
    page.grid().finishTyping();
    if (!askForPath && !document.needsPath()) {
        document.save(document.path());
        return true;
    }
    const QString path =
        chooseFileToSave(page, TablePage::tr("Save Table As"), toQt(page.table().format().suffix).mid(1),
                         TablePage::tr("Tuning tables: .json for NDTune, .csv for ACL (*.json *.csv);;All files (*)"));
    if (path.isEmpty())
        return false;
    if (const TableFormat& format = formatToSave(page.table(), path.toStdString()); &format != &page.table().format()) {
        const bool converted = page.edit(TablePage::tr("Convert"), [&] {
            const Conversion result = convert(page.table(), format);
            const auto before = document.table();
            const bool agreed =
                result.dropped.empty() || confirm(page, TablePage::tr("Saving as %1 drops:\n\n%2")
                                                            .arg(toQt(format.title), toQt(join(result.dropped, "\n"))));
            // A search may have added a row while the question was open.
            return agreed && document.table() == before ? patchToBecome(page.table(), result.table) : TablePatch();
        });
        if (!converted || &page.table().format() != &format)
            return false;
    }
    document.save(path);
    return true;
}

void splitIntoFolder(TablePage& page)
{
    const QString folder = QFileDialog::getExistingDirectory(&page, TablePage::tr("Folder for Each Device's Table"),
                                                             folderOf(page.document()).path());
    if (folder.isEmpty())
        return;
    writeOnWorker(page, [table = page.document().table(), stem = stemOf(page.document()).toStdString(), folder] {
        const auto parts = splitByDevice(*table, stem);
        QStringList names;
        for (const auto& part : parts) {
            names << toQt(part.fileName);
            if (QDir(folder).exists(names.last()))
                throw Error(part.fileName + " is in that folder already, so nothing was written");
        }
        for (const auto& part : parts)
            saveTable(QDir(folder).filePath(toQt(part.fileName)).toStdString(), part.table);
        return TablePage::tr("Wrote %1 to %2: %3").arg(toQt(countOf(parts.size(), "table")), folder, names.join(", "));
    });
}

void exportHeader(TablePage& page)
{
    const QString path =
        chooseFileToSave(page, TablePage::tr("Export C Header"), "h", TablePage::tr("C headers (*.h)"));
    if (path.isEmpty())
        return;
    writeOnWorker(page, [table = page.document().table(), path] {
        replaceFile(path.toStdString(), formatCHeader(*table));
        return TablePage::tr("Wrote %1. Call ndtune_find(key, device_name).").arg(path);
    });
}

} // namespace ndtune
