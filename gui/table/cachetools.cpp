#include "gui/table/cachetools.h"

#include "engine/qt/qtext.h"
#include "engine/table/contents.h"
#include "engine/table/format.h"
#include "gui/table/tablepage.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QMenu>

#include <optional>
#include <set>
#include <string>

namespace ndtune {

void dropBinaries(TablePage& page)
{
    const auto table = page.document().table();
    page.editOnWorker(table, TablePage::tr("Drop Binaries"), [table] {
        return TablePage::PreparedEdit{
            patchToTrim(*table, {.binaries = true}),
            TablePage::tr("The binaries are dropped. The application builds its programs again, and keeps the rows.")};
    });
}

void listDevicesToKeep(TablePage& page, QMenu& menu)
{
    std::set<std::string> devices;
    for (const TableContent& part : page.table().format().contents(page.table()))
        devices.insert(part.device);
    devices.erase("");
    if (devices.size() < 2)
        return menu.addAction(TablePage::tr("The file has no second device"))->setEnabled(false);
    for (const std::string& device : devices) {
        menu.addAction(menuText(toQt(device)), &page, [&page, device] {
            const auto table = page.document().table();
            page.editOnWorker(table, TablePage::tr("Keep One Device"), [table, device] {
                return TablePage::PreparedEdit{
                    patchToTrim(*table, {.keptDevice = device}),
                    TablePage::tr("The rows and binaries of every device but %1 are dropped.").arg(toQt(device))};
            });
        });
    }
}

void checkAgainst(TablePage& page, const std::shared_ptr<const Table>& other, const QString& otherName)
{
    struct Checked {
        ProgramHashes hashes;
        std::optional<std::string> voided;
    };
    const auto check = [table = page.document().table(), name = page.document().name().toStdString(), other,
                        otherName] {
        const ProgramHashes hashes(*other);
        return Checked{hashes, describeVoided(*table, name, hashes, otherName.toStdString())};
    };
    const auto show = [&page, otherName](const Checked& checked) {
        if (checked.hashes.ofProgram.empty())
            return page.postError(TablePage::tr("%1 has no md5s of programs to compare with.").arg(otherName));
        page.document().setOtherRelease(checked.hashes);
        const auto end = [&page] {
            page.document().setOtherRelease({});
            page.setComparison({});
        };
        page.setComparison(
            {checked.voided ? Finding::Level::Warning : Finding::Level::Note,
             checked.voided ? toQt(*checked.voided) : TablePage::tr("The md5s of %1 void nothing here.").arg(otherName),
             {{TablePage::tr("End Check"), end}}});
    };
    page.document().runJob(&page, check, show, [&page](const QString& cause) { page.postError(cause); });
}

} // namespace ndtune
