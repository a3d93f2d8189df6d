#include "gui/shell/settingsdialogs.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/qt/qtext.h"
#include "gui/shell/look.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTableWidget>

namespace ndtune {
namespace {

/// Adds OK and Cancel, and runs the dialog. An InputError from `accept` is shown, and the dialog stays open.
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

} // namespace

void editSearchOptions(QWidget* parent, Workbench& workbench)
{
    TuneOptions options = workbench.options();
    QDialog dialog(parent);
    dialog.setWindowTitle("Search Options");
    auto* form = new QFormLayout;
    const auto number = [form](const QString& label, std::uint64_t value, const QString& zero) {
        auto* box = new QSpinBox;
        box->setRange(0, 1'000'000'000);
        box->setSpecialValueText(zero);
        box->setValue(static_cast<int>(value));
        form->addRow(label, box);
        return box;
    };
    QSpinBox* launches = number("Most &launches", options.budget.maxLaunches.value_or(0), "no limit");
    QSpinBox* configs = number("Most &configurations", options.budget.maxConfigs.value_or(0), "no limit");
    auto* timeout = new QDoubleSpinBox;
    timeout->setRange(0.1, 86400);
    timeout->setDecimals(1);
    timeout->setSuffix(" s");
    timeout->setValue(options.timeoutSeconds);
    form->addRow("&Timeout of one launch", timeout);
    QSpinBox* seed = number("&Seed", options.seed, {});
    auto* pipeline = new QComboBox;
    pipeline->addItems({"as the problem says", "jointly", "stage by stage"});
    pipeline->setCurrentIndex(static_cast<int>(options.pipeline));
    form->addRow("Tune &pipelines", pipeline);
    auto* release = new QLineEdit;
    release->setPlaceholderText("the newest");
    if (const auto& chosen = options.aclRelease)
        release->setText(QString("%1.%2.%3").arg(chosen->major).arg(chosen->minor).arg(chosen->patch));
    form->addRow("Rules of &ACL release", release);
    auto* cold = new QCheckBox("&Empty the caches before each launch");
    cold->setChecked(options.coldCaches);
    form->addRow(cold);

    QBoxLayout* layout = column({}, 10);
    layout->addLayout(form);
    runDialog(dialog, layout, [&] {
        const auto limit = [](const QSpinBox* box) {
            return box->value() ? std::optional<std::uint64_t>(box->value()) : std::nullopt;
        };
        const std::string named = release->text().trimmed().toStdString();
        options.aclRelease = named.empty() ? std::nullopt : std::optional(parseAclRelease(named));
        options.budget.maxLaunches = limit(launches);
        options.budget.maxConfigs = limit(configs);
        options.timeoutSeconds = timeout->value();
        options.seed = static_cast<std::uint64_t>(seed->value());
        options.pipeline = static_cast<PipelineTuning>(pipeline->currentIndex());
        options.coldCaches = cold->isChecked();
        workbench.setOptions(options);
    });
}

std::vector<Remote> savedRemotes()
{
    QSettings settings;
    std::vector<Remote> remotes;
    for (int place = 0, count = settings.beginReadArray("remotes"); place < count; ++place) {
        settings.setArrayIndex(place);
        remotes.push_back({settings.value("name").toString(), settings.value("command").toString()});
    }
    return remotes;
}

bool editRemotes(QWidget* parent)
{
    QDialog dialog(parent);
    dialog.setWindowTitle("Remote Devices");
    dialog.resize(620, 300);
    auto* table = new QTableWidget(0, 2);
    table->setAccessibleName("Remotes");
    table->setHorizontalHeaderLabels({"Name", "Command that starts ndtune-runner there"});
    table->horizontalHeader()->setStretchLastSection(true);
    table->verticalHeader()->hide();
    const auto append = [table](const Remote& remote) {
        table->setRowCount(table->rowCount() + 1);
        table->setItem(table->rowCount() - 1, 0, new QTableWidgetItem(remote.name));
        table->setItem(table->rowCount() - 1, 1, new QTableWidgetItem(remote.command));
    };
    for (const Remote& remote : savedRemotes())
        append(remote);
    append({});
    // There is always an empty line to type into.
    QObject::connect(table, &QTableWidget::itemChanged, &dialog, [&](const QTableWidgetItem* item) {
        if (item->row() == table->rowCount() - 1 && !item->text().isEmpty())
            append({});
    });
    QLabel* help = plainLabel("A remote is a command whose standard streams reach an ndtune-runner, such as\n"
                              "    ssh board ndtune-runner\nClear a line's command to remove it.",
                              true);
    return runDialog(dialog, column({help, table}, 10), [&] {
        table->setCurrentItem(nullptr); // commits an open editor
        std::vector<Remote> remotes;
        for (int line = 0; line < table->rowCount(); ++line) {
            const Remote remote{table->item(line, 0)->text().trimmed(), table->item(line, 1)->text().trimmed()};
            if (splitShellWords(remote.command.toStdString()).empty())
                continue;
            if (remote.name.isEmpty() || std::ranges::count(remotes, remote.name, &Remote::name))
                throw InputError("Give each remote a name of its own.");
            remotes.push_back(remote);
        }
        QSettings settings;
        settings.remove("remotes");
        settings.beginWriteArray("remotes");
        int place = 0;
        for (const Remote& remote : remotes) {
            settings.setArrayIndex(place++);
            settings.setValue("name", remote.name);
            settings.setValue("command", remote.command);
        }
        settings.endArray();
    });
}

} // namespace ndtune
