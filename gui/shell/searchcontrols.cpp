#include "gui/shell/searchcontrols.h"

#include "engine/qt/qtext.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSettings>
#include <QSpinBox>

namespace ndtune {
namespace {

enum DeviceRole { RemoteRole = Qt::UserRole, IndexRole, EditRole };

} // namespace

SearchControls::SearchControls(Workbench& workbench)
    : m_workbench(workbench), m_device(new QComboBox), m_mode(new QComboBox), m_seconds(new QSpinBox)
{
    m_device->setAccessibleName("Device");
    m_device->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_device->setMinimumContentsLength(26);
    m_mode->setAccessibleName("Mode");
    for (const StrategyEntry& strategy : searchStrategies()) {
        m_mode->addItem(strategy.name);
        m_mode->setItemData(m_mode->count() - 1, strategy.description, Qt::ToolTipRole);
    }
    m_seconds->setAccessibleName("Time budget");
    m_seconds->setToolTip("The most time for each search");
    m_seconds->setRange(0, 86400);
    m_seconds->setSingleStep(10);
    m_seconds->setSuffix(" s");
    m_seconds->setSpecialValueText("no limit");
    m_seconds->setKeyboardTracking(false);
    setLayout(
        row({plainLabel(" Device"), m_device, plainLabel("  Mode"), m_mode, plainLabel("  Budget"), m_seconds}, 2));
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);

    const auto apply = [this] {
        TuneOptions options = m_workbench.options();
        options.mode = static_cast<Mode>(m_mode->currentIndex());
        options.budget.maxSeconds = m_seconds->value() ? std::optional<double>(m_seconds->value()) : std::nullopt;
        QSettings().setValue("mode", m_mode->currentText());
        m_workbench.setOptions(options);
    };
    connect(m_mode, &QComboBox::activated, this, apply);
    connect(m_seconds, &QSpinBox::valueChanged, this, apply);
    connect(m_device, &QComboBox::activated, this, &SearchControls::chooseDevice);
    connect(&workbench, &Workbench::devicesChanged, this, &SearchControls::listDevices);
    connect(&workbench, &Workbench::optionsChanged, this,
            [this] { m_mode->setCurrentIndex(static_cast<int>(m_workbench.options().mode)); });
}

void SearchControls::restore()
{
    const QSettings settings;
    TuneOptions options;
    options.mode = parseMode(settings.value("mode").toString().toStdString()).value_or(Mode::Auto);
    m_workbench.setOptions(options);
    const QString name = settings.value("remote").toString();
    const Remote remote = savedRemote(name);
    m_workbench.useDevice(remote, remote.name == name ? settings.value("device").toString() : QString());
}

void SearchControls::listDevices()
{
    m_device->clear();
    std::vector<Remote> machines = savedRemotes();
    machines.insert(machines.begin(), Remote());
    const auto& devices = m_workbench.devices();
    const auto& chosen = m_workbench.device();
    int current = -1;
    for (const Remote& machine : machines) {
        const bool here = machine.name == m_workbench.remote().name;
        for (std::size_t place = 0; here && place < devices.size(); ++place) {
            const QString index = QString::number(place);
            if (toQt(m_workbench.engine().device().device) == index ||
                (current < 0 && chosen && chosen->name == devices[place].name))
                current = m_device->count();
            m_device->addItem((machine.name.isEmpty() ? "" : machine.name + ": ") + toQt(devices[place].name),
                              machine.name);
            m_device->setItemData(m_device->count() - 1, index, IndexRole);
        }
        if (here && !devices.empty())
            continue;
        if (here)
            current = m_device->count();
        m_device->addItem((machine.name.isEmpty() ? "This machine" : machine.name) + (!here ? ""
                                                                                      : m_workbench.isFindingDevices()
                                                                                          ? " (connecting…)"
                                                                                          : " (no device)"),
                          machine.name);
    }
    m_device->insertSeparator(m_device->count());
    m_device->addItem("Remotes…");
    m_device->setItemData(m_device->count() - 1, true, EditRole);
    m_device->setCurrentIndex(current);
    fitPopup(m_device);
}

void SearchControls::chooseDevice(int place)
{
    if (m_device->itemData(place, EditRole).toBool())
        return editRemotes();
    use(savedRemote(m_device->itemData(place, RemoteRole).toString()), m_device->itemData(place, IndexRole).toString());
}

void SearchControls::use(const Remote& remote, const QString& device)
{
    QSettings().setValue("remote", remote.name);
    QSettings().setValue("device", device);
    m_workbench.useDevice(remote, device);
}

void SearchControls::editRemotes()
{
    listDevices(); // the box goes back from "Remotes…" to the device in use
    const Remote before = m_workbench.remote();
    const std::optional<Remote> now = ndtune::editRemotes(this, before.name);
    if (now && now->command != before.command)
        use(*now, {});
    else if (now && now->name != before.name)
        use(*now, toQt(m_workbench.engine().device().device));
    listDevices();
}

void SearchControls::finishTyping()
{
    m_seconds->interpretText();
}

} // namespace ndtune
