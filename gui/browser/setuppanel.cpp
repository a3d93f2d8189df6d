#include "gui/browser/setuppanel.h"

#include "engine/base/format.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/shell/dialogs.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace ndtune {

SetupPanel::SetupPanel(Workbench& workbench)
    : Panel(workbench), m_form(new QFormLayout), m_plan(plainLabel({}, true)), m_exclusions(plainLabel({}, true))
{
    m_form->setVerticalSpacing(3);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    scaleFont(m_plan, 1, true);
    makeQuiet(m_exclusions);
    auto* content = new QWidget;
    QBoxLayout* layout = column({m_plan, m_exclusions, nullptr}, 6);
    layout->insertLayout(1, m_form);
    content->setLayout(layout);
    setLayout(column({scrolling(content)}));
    connect(&workbench, &Workbench::entryChanged, this, &Panel::invalidate);
}

void SetupPanel::finishTyping()
{
    for (QLineEdit* edit : findChildren<QLineEdit*>())
        emit edit->editingFinished();
}

QWidget* SetupPanel::settingEditor(const TargetSummary::Setting& setting)
{
    using Setting = TargetSummary::Setting;
    const std::string name = setting.name;
    const auto described = [name](const Entry& entry) {
        return *std::ranges::find(entry.state->summary.settings, name, &Setting::name);
    };
    if (setting.kind == Setting::Kind::Size) {
        auto* edit = new QLineEdit;
        edit->setToolTip("Leave it empty for the problem's own value");
        connect(edit, &QLineEdit::editingFinished, this, [this, edit, name, entry = m_workbench.entry().get()] {
            if (edit->isModified() && entry == m_workbench.entry().get())
                m_workbench.changeSetting(name, edit->text().trimmed().toStdString());
            edit->setModified(false);
        });
        m_updates.emplace_back([edit, name, described](const Entry& entry) {
            const auto set = entry.request.settings.find(name);
            const QString text =
                toQt(set == entry.request.settings.end() ? toString(described(entry).value) : set->second);
            if (!edit->isModified() && edit->text() != text)
                edit->setText(text);
        });
        return edit;
    }
    auto* box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(4);
    const bool searched = setting.kind == Setting::Kind::Parameter;
    if (searched)
        box->addItem("search", QString());
    for (const Value& choice : setting.choices)
        box->addItem(toQt(toString(choice)), toQt(toString(choice)));
    connect(box, &QComboBox::activated, this,
            [this, box, name] { m_workbench.changeSetting(name, box->currentData().toString().toStdString()); });
    m_updates.emplace_back([box, searched, described](const Entry& entry) {
        const Setting now = described(entry);
        box->setCurrentIndex(searched && !now.pinned ? 0 : box->findData(toQt(toString(now.value))));
    });
    return box;
}

QWidget* SetupPanel::inputEditor(const TargetSummary::Buffer& buffer)
{
    auto* choose = new QPushButton(namedIcon(buffer.takesPicture ? "picture" : "open"), {});
    choose->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    choose->setAccessibleName("Input for " + toQt(buffer.name));
    auto* clear = new QToolButton;
    clear->setIcon(namedIcon("close"));
    clear->setAutoRaise(true);
    clear->setToolTip("Go back to the problem's own data");
    clear->setAccessibleName(clear->toolTip());
    connect(choose, &QPushButton::clicked, this, [this, buffer] {
        const QString path =
            askToOpen(this, "Input for " + toQt(buffer.name),
                      buffer.takesPicture ? "Pictures and arrays (*.png *.jpg *.jpeg *.npy);;Raw bytes (*)"
                                          : "Arrays (*.npy);;Raw bytes (*)");
        if (!path.isEmpty())
            m_workbench.changeInput(buffer.name, path);
    });
    connect(clear, &QToolButton::clicked, this, [this, name = buffer.name] { m_workbench.changeInput(name, {}); });
    m_updates.emplace_back([choose, clear, buffer](const Entry& entry) {
        const auto given = entry.request.inputs.find(buffer.name);
        const bool own = given != entry.request.inputs.end();
        const QString file = toQt(own ? given->second : buffer.file);
        const QString name =
            choose->fontMetrics().elidedText(QFileInfo(file).fileName(), Qt::ElideMiddle, 100).replace('&', "&&");
        choose->setText(!file.isEmpty() ? name : buffer.takesPicture ? "Your photo…" : "From a file…");
        choose->setToolTip(
            literalHtml(file.isEmpty() ? "Fill this " + toQt(buffer.type) + " buffer from a file of your own" : file));
        clear->setVisible(own);
    });
    auto* editor = new QWidget;
    editor->setLayout(row({choose, clear}));
    return editor;
}

void SetupPanel::buildForm(const Entry& entry)
{
    const auto add = [&](const std::string& name, QWidget* editor) {
        QLabel* label = plainLabel(fontMetrics().elidedText(toQt(name), Qt::ElideMiddle, 110));
        label->setToolTip(literalHtml(toQt(name)));
        editor->setAccessibleName(toQt(name));
        editor->setEnabled(entry.kind == Entry::Kind::Target);
        m_form->addRow(label, editor);
    };
    const TargetSummary& summary = entry.state->summary;
    const bool pictures = !entry.pictureBuffer().empty();
    for (const auto& buffer : summary.buffers) {
        if (buffer.takesPicture)
            add(buffer.name, inputEditor(buffer));
    }
    for (const auto& setting : summary.settings)
        add(setting.name, settingEditor(setting));
    for (const auto& buffer : summary.buffers) {
        if (!buffer.takesPicture && (!pictures || !buffer.file.empty()) && summary.buffers.size() <= 16)
            add(buffer.name, inputEditor(buffer));
    }
}

void SetupPanel::refresh()
{
    const EntryPointer& entry = m_workbench.entry();
    QString shape;
    if (entry && entry->state) {
        shape = entry->source;
        for (const auto& setting : entry->state->summary.settings)
            shape += toQt(" " + setting.name) + QString::number(static_cast<int>(setting.kind));
        for (const auto& buffer : entry->state->summary.buffers)
            shape += toQt(" " + buffer.name);
        shape += toQt(entry->state->fingerprint);
    }
    if (std::exchange(m_shape, shape) != shape) {
        m_updates.clear();
        while (m_form->rowCount() > 0)
            m_form->removeRow(0);
        if (!shape.isEmpty())
            buildForm(*entry);
    }
    for (const auto& update : m_updates)
        update(*entry);

    RunPointer run = entry ? entry->plan(m_workbench.stage()) : nullptr;
    if (!run)
        run = m_workbench.run();
    QStringList reasons;
    QStringList examples;
    if (run && entry && !entry->isProblem() && !run->info().device.name.empty())
        reasons << "Measured on " + toQt(run->info().device.name);
    if (run && volume(run->info().rules.gws) > 1)
        reasons << "Global size " + extentText(run->info().rules.gws);
    for (const Exclusion& exclusion : run ? run->info().exclusions : std::vector<Exclusion>()) {
        reasons << countText(exclusion.count) + " excluded: " + toQt(exclusion.reason);
        examples << toQt(exclusion.reason) + ", such as " + configurationText(exclusion.example);
    }
    double least = 0;
    double most = 0;
    for (const RunPointer& plan : entry ? entry->plans : std::vector<RunPointer>()) {
        least += plan->leastSeconds;
        most += plan->mostSeconds;
    }
    // It keeps its line, so that the fields below stay still.
    m_plan->setText(run ? countText(run->info().space->size()) + " legal" +
                              (most > 0 ? ", " + durationText(least, most) : "")
                        : " ");
    m_plan->setToolTip(most > 0 ? "An estimate for tuning every stage, from the baseline's launches.\n"
                                  "Some drivers, such as PoCL, compile each size that they have not cached."
                                : "");
    m_exclusions->setText(reasons.join('\n'));
    m_exclusions->setToolTip(literalHtml(examples.join('\n')));
}

} // namespace ndtune
