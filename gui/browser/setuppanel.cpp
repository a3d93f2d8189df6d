#include "gui/browser/setuppanel.h"

#include "engine/base/format.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSizePolicy>
#include <QToolButton>

#include <algorithm>
#include <string>
#include <utility>

namespace ndtune {

SetupPanel::SetupPanel(Selection& selection, KernelArguments& arguments)
    : Panel(selection), m_arguments(arguments), m_form(compactForm())
{
    setLayout(m_form);
    connect(&arguments, &KernelArguments::changed, this, &Panel::invalidate);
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
    const auto described = [name](const TargetDocument& target) {
        return *std::ranges::find(target.summary()->settings, name, &Setting::name);
    };
    if (setting.kind == Setting::Kind::Size) {
        auto* edit = new QLineEdit;
        edit->setToolTip("Leave it empty for the problem's own value");
        connect(edit, &QLineEdit::editingFinished, this, [this, edit, name, target = m_selection.target().get()] {
            if (edit->isModified() && target == m_selection.target().get())
                m_selection.target()->changeSetting(name, edit->text().trimmed().toStdString());
            edit->setModified(false);
        });
        m_updates.emplace_back([edit, name, described](const TargetDocument& target) {
            const auto set = target.request().settings.find(name);
            const QString text =
                toQt(set == target.request().settings.end() ? toString(described(target).value) : set->second);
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
        box->addItem("search all", QString());
    for (const Value& choice : setting.choices)
        box->addItem(toQt(toString(choice)), toQt(toString(choice)));
    connect(box, &QComboBox::activated, this, [this, box, name] {
        m_selection.target()->changeSetting(name, box->currentData().toString().toStdString());
    });
    m_updates.emplace_back([box, searched, described](const TargetDocument& target) {
        const Setting now = described(target);
        box->setCurrentIndex(searched && !now.pinned ? 0 : box->findData(toQt(toString(now.value))));
    });
    return box;
}

QWidget* SetupPanel::inputEditor(const TargetSummary::Buffer& buffer, const QString& captured)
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
        const QString path = askToOpen(this, "Input for " + toQt(buffer.name),
                                       buffer.takesPicture ? "Pictures and arrays (" + QString(pictureFilePatterns) +
                                                                 " *.npy);;Raw bytes (*)"
                                                           : "Arrays (*.npy);;Raw bytes (*)");
        if (!path.isEmpty())
            m_selection.target()->changeInput(buffer.name, path);
    });
    connect(clear, &QToolButton::clicked, this,
            [this, name = buffer.name] { m_selection.target()->changeInput(name, {}); });
    m_updates.emplace_back([choose, clear, buffer, captured](const TargetDocument& target) {
        const auto given = target.request().inputs.find(buffer.name);
        const bool own = given != target.request().inputs.end();
        const QString file = toQt(own ? given->second : buffer.file);
        const QString name =
            choose->fontMetrics().elidedText(QFileInfo(file).fileName(), Qt::ElideMiddle, 100).replace('&', "&&");
        const bool isCaptured = !own && !captured.isEmpty();
        choose->setText(isCaptured            ? captured
                        : !file.isEmpty()     ? name
                        : buffer.takesPicture ? "Your photo…"
                                              : "From a file…");
        choose->setToolTip(
            literalHtml(isCaptured ? "Fill it from a file of your own, as --input " + toQt(buffer.name) + "=FILE does"
                        : file.isEmpty() ? "Fill this " + toQt(buffer.type) + " buffer from a file of your own"
                                         : file));
        clear->setVisible(own);
    });
    auto* editor = new QWidget;
    editor->setLayout(row({choose, clear}));
    return editor;
}

QWidget* SetupPanel::argumentEditor(const CapturedArgument& argument, const TargetSummary& summary)
{
    const auto buffer = std::ranges::find(summary.buffers, argument.memory, &TargetSummary::Buffer::name);
    if (buffer != summary.buffers.end())
        return inputEditor(*buffer, toQt(argument.value) + (argument.written ? ", out" : ""));
    QLabel* value = elidedLabel();
    value->setText(toQt(argument.value));
    return value;
}

void SetupPanel::buildForm(const TargetDocument& target)
{
    QString section;
    const auto add = [&](const char* title, const std::string& name, QWidget* editor, const std::string& type = {}) {
        if (std::exchange(section, title) != title)
            m_form->addRow(heading(title));
        QLabel* label = plainLabel(fontMetrics().elidedText(toQt(name), Qt::ElideMiddle, 90));
        label->setToolTip(literalHtml(toQt(type.empty() ? name : name + ", of " + type)));
        editor->setAccessibleName(toQt(name));
        editor->setEnabled(target.kind() == TargetDocument::Kind::Target);
        m_form->addRow(label, editor);
    };
    const TargetSummary& summary = *target.summary();
    const bool pictures = !target.pictureBuffer().empty();
    for (const auto& setting : summary.settings)
        add(setting.kind == TargetSummary::Setting::Kind::Parameter ? "Parameters" : "Sizes", setting.name,
            settingEditor(setting));
    for (const CapturedArgument& argument : m_arguments.all())
        add("Arguments", argument.name, argumentEditor(argument, summary), argument.type);
    if (!m_arguments.all().empty())
        return;
    for (const auto& buffer : summary.buffers) {
        if (buffer.takesPicture || ((!pictures || !buffer.file.empty()) && summary.buffers.size() <= 16))
            add("Inputs", buffer.name, inputEditor(buffer));
    }
}

void SetupPanel::refresh()
{
    const TargetPointer& target = m_selection.target();
    QString shape;
    if (target && target->summary()) {
        shape = target->source();
        for (const auto& setting : target->summary()->settings)
            shape += toQt(" " + setting.name) + QString::number(static_cast<int>(setting.kind));
        for (const auto& buffer : target->summary()->buffers)
            shape += toQt(" " + buffer.name);
        shape += toQt(target->fingerprint()) + QString::number(m_arguments.all().size());
    }
    if (std::exchange(m_shape, shape) != shape) {
        m_updates.clear();
        while (m_form->rowCount() > 0)
            m_form->removeRow(0);
        if (!shape.isEmpty())
            buildForm(*target);
    }
    for (const auto& update : m_updates)
        update(*target);
}

} // namespace ndtune
