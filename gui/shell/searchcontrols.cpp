#include "gui/shell/searchcontrols.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/shell/look.h"
#include "gui/shell/settingsdialogs.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QSettings>
#include <QSpinBox>
#include <QStatusBar>
#include <QTimer>

namespace ndtune {
namespace {

enum DeviceRole { RemoteRole = Qt::UserRole, IndexRole, EditRole };

Remote remoteNamed(const QString& name)
{
    const std::vector<Remote> remotes = savedRemotes();
    const auto found = std::ranges::find(remotes, name, &Remote::name);
    return found == remotes.end() ? Remote() : *found;
}

} // namespace

SearchControls::SearchControls(Workbench& workbench)
    : m_workbench(workbench), m_device(new QComboBox), m_mode(new QComboBox), m_seconds(new QSpinBox)
{
    m_device->setAccessibleName("Device");
    m_device->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_device->setMinimumContentsLength(26);
    m_mode->setAccessibleName("Mode");
    const char* const meanings[] = {"A model chooses what to try next, and the search stops when it has the answer",
                                    "ACL's shortest list", "ACL's default list", "ACL's longest list",
                                    "Every legal configuration"};
    for (int mode = 0; mode <= static_cast<int>(Mode::Full); ++mode) {
        m_mode->addItem(toQt(toString(static_cast<Mode>(mode))));
        m_mode->setItemData(mode, meanings[mode], Qt::ToolTipRole);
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
    const Remote remote = remoteNamed(name);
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
        m_device->addItem((machine.name.isEmpty() ? "This machine" : machine.name) + (here ? " (no device)" : ""),
                          machine.name);
    }
    m_device->insertSeparator(m_device->count());
    m_device->addItem("Remotes…");
    m_device->setItemData(m_device->count() - 1, true, EditRole);
    m_device->setCurrentIndex(current);
    m_device->view()->setMinimumWidth(std::min(700, m_device->view()->sizeHintForColumn(0) + 24));
}

void SearchControls::chooseDevice(int place)
{
    if (m_device->itemData(place, EditRole).toBool())
        return editRemotes();
    const Remote remote = remoteNamed(m_device->itemData(place, RemoteRole).toString());
    const QString index = m_device->itemData(place, IndexRole).toString();
    QSettings().setValue("remote", remote.name);
    QSettings().setValue("device", index);
    m_workbench.useDevice(remote, index);
}

void SearchControls::editRemotes()
{
    ndtune::editRemotes(this);
    if (const Remote now = remoteNamed(m_workbench.remote().name); now.command != m_workbench.remote().command)
        m_workbench.useDevice(now, {});
    listDevices();
}

void showActivity(QStatusBar& bar, Workbench& workbench)
{
    QLabel* device = plainLabel();
    QLabel* activity = plainLabel();
    auto* progress = new QProgressBar;
    progress->setFixedSize(160, 12);
    progress->setTextVisible(false);
    progress->setAccessibleName("Progress");
    progress->hide();
    makeQuiet(device);
    device->setIndent(4);
    bar.addWidget(device);
    bar.addPermanentWidget(activity);
    bar.addPermanentWidget(progress);

    auto* pause = new QTimer(&bar);
    pause->setSingleShot(true);
    pause->setInterval(100);
    QObject::connect(pause, &QTimer::timeout, &bar, [=, &workbench] {
        const auto& chosen = workbench.device();
        device->setText((workbench.remote().name.isEmpty() ? "local" : workbench.remote().name) + " / " +
                        (chosen ? toQt(chosen->platform) : "no device"));
        const QStringList jobs = workbench.engine().activity();
        QStringList parts = jobs.mid(0, 1);
        const RunPointer& live = workbench.liveRun();
        if (live) {
            const Progress& now = live->progress;
            parts << countText(now.tried) + " of " + countText(std::max(now.tried, now.candidates));
            if (now.failed > 0)
                parts << countText(now.failed) + " failed";
            if (now.secondsLeft)
                parts << durationText(*now.secondsLeft) + " left";
            progress->setValue(qRound(now.fraction * 1000));
        }
        if (jobs.size() > 1)
            parts << QString("%1 queued").arg(jobs.size() - 1);
        activity->setText(parts.join("   ·   "));
        progress->setMaximum(live ? 1000 : 0);
        progress->setVisible(!jobs.isEmpty());
    });
    const auto soon = [pause] {
        if (!pause->isActive())
            pause->start();
    };
    QObject::connect(&workbench, &Workbench::progressed, &bar, soon);
    QObject::connect(&workbench, &Workbench::devicesChanged, &bar, soon);
    QObject::connect(&workbench.engine(), &Engine::activityChanged, &bar, soon);
}

} // namespace ndtune
