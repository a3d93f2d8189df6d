#include "gui/browser/searchoptions.h"

#include "engine/qt/wording.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <optional>
#include <string>

namespace ndtune {

void editSearchOptions(QWidget* parent, Tuning& tuning)
{
    TuneOptions options = tuning.options();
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
        release->setText(releaseText(*chosen));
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
        tuning.setOptions(options);
    });
}

} // namespace ndtune
