#include "gui/table/tabletools.h"

#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/table/contents.h"
#include "engine/table/devices.h"
#include "engine/table/formats.h"
#include "engine/table/limits.h"
#include "gui/table/comparedialog.h"
#include "gui/table/replacebar.h"
#include "gui/table/tablepage.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QObject>
#include <QVBoxLayout>
#include <QWidget>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace ndtune {

namespace {

using PreparedEdit = TablePage::PreparedEdit;
using Snapshot = std::shared_ptr<const Table>;

/// A small form that deletes itself, with a line of explanation under its fields.
class FormDialog : public QDialog {
public:
    FormDialog(TablePage& page, const QString& title, const std::vector<std::pair<QString, QWidget*>>& fields)
        : QDialog(&page), m_note(new QLabel)
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(title);
        setMinimumWidth(520);
        m_note->setTextFormat(Qt::PlainText);
        m_note->setWordWrap(true);
        m_note->setAlignment(Qt::AlignTop);
        auto* form = new QFormLayout;
        for (const auto& [label, field] : fields)
            form->addRow(label, field);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* layout = new QVBoxLayout(this);
        layout->addLayout(form);
        layout->addWidget(m_note, 1);
        layout->addWidget(buttons);
    }

    void setNote(const QString& text)
    {
        m_note->setText(text);
        resize(width(), std::max(height(), layout()->totalHeightForWidth(width())));
    }

private:
    QLabel* m_note;
};

QString lossesOf(const std::vector<std::string>& dropped, const std::vector<std::string>& warnings = {})
{
    QString text = dropped.empty() ? TablePage::tr("No row or value is dropped.")
                                   : TablePage::tr("It drops %1.").arg(toQt(join(dropped, "; ")));
    for (const auto& warning : warnings)
        text += TablePage::tr(" Note that %1.").arg(toQt(warning));
    return text;
}

} // namespace

void setCellsByDialog(TablePage& page)
{
    auto* column = new QComboBox;
    listEditableColumns(*column, page.table().format());
    column->removeItem(column->findData(static_cast<int>(Column::Key)));
    column->setCurrentIndex(std::max(0, column->findData(page.grid().currentIndex().column())));
    auto* value = new QLineEdit;
    auto* dialog = new FormDialog(page, TablePage::tr("Set a Column"),
                                  {{TablePage::tr("&Column:"), column}, {TablePage::tr("&Value:"), value}});
    dialog->setNote(TablePage::tr("For the selected %1.").arg(toQt(countOf(page.grid().selectedRows().size()))));
    QObject::connect(dialog, &QDialog::accepted, &page, [&page, column, value] {
        page.setCells(page.grid().selectedRows(), static_cast<Column>(column->currentData().toInt()), value->text());
    });
    value->setFocus();
    dialog->open();
}

void convertPage(TablePage& page, const TableFormat& format)
{
    const Snapshot table = page.document().table();
    page.editOnWorker(table, TablePage::tr("Convert"), [table, &format] {
        const Conversion result = convert(*table, format);
        return PreparedEdit{patchToBecome(*table, result.table),
                            TablePage::tr("The table is now clean %1. %2")
                                .arg(toQt(format.title), lossesOf(result.dropped, result.warnings))};
    });
}

void convertByDialog(TablePage& page)
{
    auto* formats = new QComboBox;
    for (const TableFormat* format : tableFormats())
        formats->addItem(toQt(format->title));
    formats->setCurrentText(toQt(page.table().format().title));
    auto* dialog = new FormDialog(page, TablePage::tr("Convert or Repair"), {{TablePage::tr("&Format:"), formats}});
    const auto chosen = [formats]() -> const TableFormat& {
        return *tableFormats()[static_cast<std::size_t>(formats->currentIndex())];
    };
    const auto preview = [&page, dialog, chosen] {
        const auto describe = [table = page.document().table(), &format = chosen()] {
            const Conversion result = convert(*table, format);
            const QString readers = toQt(format.readers);
            return readers.left(1).toUpper() + readers.mid(1) + "." + "\n\n" +
                   lossesOf(result.dropped, result.warnings);
        };
        const auto show = [dialog](const QString& text) { dialog->setNote(text); };
        page.document().runJob(dialog, describe, show, show);
    };
    QObject::connect(formats, &QComboBox::currentIndexChanged, dialog, preview);
    QObject::connect(dialog, &QDialog::accepted, &page, [&page, chosen] { convertPage(page, chosen()); });
    preview();
    dialog->open();
}

void retargetByDialog(TablePage& page, const std::string& ending)
{
    auto* from = new QComboBox;
    from->setEditable(true);
    auto* to = new QLineEdit(toQt(ending));
    to->setObjectName("retargetTo");
    to->setPlaceholderText("g78_MP14");
    auto* dialog =
        new FormDialog(page, TablePage::tr("Retarget"), {{TablePage::tr("&From:"), from}, {TablePage::tr("&To:"), to}});
    dialog->setNote(
        TablePage::tr("A device is <target>_MP<compute units>. A Mali's midgard rows move with it, and stay "
                      "midgard. The sizes were not measured on the new device."));
    const auto list = [from](const std::vector<DeviceRows>& devices) {
        for (const auto& device : devices) {
            if (!device.ending.empty() && from->count() < 100 && from->findText(toQt(device.ending)) < 0)
                from->addItem(toQt(device.ending));
        }
    };
    page.document().runJob(
        dialog, [table = page.document().table()] { return rowsByDevice(*table); }, list, [](const QString&) {});
    QObject::connect(dialog, &QDialog::accepted, &page, [&page, from, to] {
        const Snapshot table = page.document().table();
        page.editOnWorker(
            table, TablePage::tr("Retarget"),
            [table, source = from->currentText().trimmed().toStdString(), target = to->text().trimmed().toStdString()] {
                const Retargeting moved = retarget(*table, source, target);
                return PreparedEdit{moved.patch, toQt(moved.summary())};
            });
    });
    to->setFocus();
    to->selectAll();
    dialog->open();
}

void compareWith(TablePage& page, const Snapshot& other, const QString& otherName)
{
    const Snapshot table = page.document().table();
    const auto show = [&page, table, other, otherName](TableDiff diff) {
        const QString same = toQt(countOf(diff.same));
        if (diff.differences.empty())
            return page.post(
                {Finding::Level::Note, TablePage::tr("No difference from %1 in %2.").arg(otherName, same)});
        const QString summary =
            TablePage::tr("%1; %2 the same.").arg(toQt(countOf(diff.differences.size(), "difference")), same);
        page.document().setReference(other, otherName);
        const auto list = [&page, table, other, otherName, summary, differences = std::move(diff.differences)] {
            (new CompareDialog(differences, {page.document().name(), table}, {otherName, other}, summary, false, &page))
                ->show();
        };
        page.setComparison({Finding::Level::Note,
                            TablePage::tr("Against %1: %2").arg(otherName, summary),
                            {{TablePage::tr("List Them"), list}, {TablePage::tr("End Comparison"), [&page] {
                                                                      page.document().setReference(nullptr, {});
                                                                      page.setComparison({});
                                                                  }}}});
    };
    page.document().runJob(
        &page, [table, other] { return diffTables(*table, *other); }, show,
        [&page](const QString& cause) { page.postError(cause); });
}

void mergeFrom(TablePage& page, const Snapshot& other, const QString& otherName)
{
    const Snapshot table = page.document().table();
    const auto finish = [&page, table, other, otherName](const std::shared_ptr<Merge>& merge) {
        page.editOnWorker(table, TablePage::tr("Merge"), [table, other, merge, otherName] {
            TablePatch patch = patchToPut(*table, merge->rows);
            // Such a file holds more than rows, and a save writes it afresh anyway.
            if (table->format().isBinary)
                patch.layout = table->format().freshLayout({table.get(), other.get()});
            return PreparedEdit{patch, TablePage::tr("Merged %1: %2 added and %3 changed. %4")
                                           .arg(otherName, toQt(countOf(patch.inserted.size() - patch.removed.size())),
                                                QString::number(patch.removed.size()), lossesOf(merge->dropped))};
        });
    };
    const auto ask = [&page, otherName, finish](const std::shared_ptr<Merge>& merge) {
        if (merge->conflicts.empty())
            return finish(merge);
        std::vector<RowDifference> pairs;
        for (const auto& conflict : merge->conflicts)
            pairs.push_back({&conflict.choices.front().row, &conflict.choices.back().row});
        const QString summary =
            TablePage::tr("The tables disagree on %1. Tick the side to keep; the other rows merge by themselves.")
                .arg(toQt(countOf(pairs.size())));
        auto* dialog =
            new CompareDialog(std::move(pairs), {page.document().name(), merge}, {otherName}, summary, true, &page);
        QObject::connect(dialog, &QDialog::accepted, &page, [dialog, merge, finish] {
            for (std::size_t index = 0; index < merge->conflicts.size(); ++index) {
                const auto& conflict = merge->conflicts[index];
                merge->resolve(conflict, dialog->takesRight(index) ? conflict.choices.size() - 1 : 0);
            }
            finish(merge);
        });
        dialog->open();
    };
    const auto plan = [table, other] {
        return std::make_shared<Merge>(mergeTables({table.get(), other.get()}, table->format()));
    };
    page.document().runJob(&page, plan, ask, [&page](const QString& cause) { page.postError(cause); });
}

} // namespace ndtune
