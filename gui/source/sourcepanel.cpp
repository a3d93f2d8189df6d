#include "gui/source/sourcepanel.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/qt/qtext.h"
#include "engine/session/rewritestage.h"
#include "gui/source/codeeditor.h"
#include "gui/source/findbar.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QFileInfo>
#include <QKeyEvent>
#include <QKeySequence>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSizePolicy>
#include <QStackedWidget>

#include <algorithm>
#include <map>
#include <utility>

namespace ndtune {
namespace {

constexpr std::uint64_t maxEditedBytes = 4 << 20;

struct ReadSource {
    std::string bytes;
    std::string text;
    bool writable = false;
};

/// The editor's text with the byte order mark and line ends of the file that it came from.
std::string encodedLike(const std::string& original, const CodeEditor& editor)
{
    QString text = editor.document()->toRawText();
    text.replace(QChar::ParagraphSeparator, original.find("\r\n") == std::string::npos ? "\n" : "\r\n");
    return (original.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" : "") + text.toStdString();
}

} // namespace

SourcePanel::SourcePanel(Selection& selection, Jobs& jobs, Messages& messages, Explanations& explanations)
    : Panel(selection), m_jobs(jobs), m_messages(messages), m_explanations(explanations), m_choice(new QComboBox),
      m_memory(elidedLabel()), m_save(new QPushButton(namedIcon("save"), "Save")), m_editors(new QStackedWidget)
{
    m_choice->setAccessibleName("File");
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    makeQuiet(m_memory);
    m_memory->setAlignment(Qt::AlignCenter);
    m_save->setToolTip("Save the edited files and build again (Ctrl+S)");
    QLabel* none = plainLabel("There is no source to show.");
    none->setAlignment(Qt::AlignCenter);
    makeQuiet(none);
    m_editors->addWidget(none);
    auto* find = new FindBar([this] { return editor(); });
    auto* findButton = new QPushButton("Find");
    findButton->setToolTip("Find text in this file (Ctrl+F)");
    connect(findButton, &QPushButton::clicked, find, &FindBar::open);
    addEditActions(find);
    QBoxLayout* top = row({m_choice, m_memory, findButton, m_save}, 2);
    top->setStretch(1, 1);
    QBoxLayout* layout = column({m_editors, find});
    layout->insertLayout(0, top);
    layout->setSpacing(0);
    setLayout(layout);

    connect(m_choice, &QComboBox::activated, this, [this](int place) { showFile(m_listed[place]); });
    connect(m_save, &QPushButton::clicked, this, [this] { saveAll(); });
    connect(&explanations, &Explanations::changed, this, &Panel::invalidate);
    connect(this, &SourcePanel::modifiedChanged, this, &SourcePanel::updateSaveButton);
    updateSaveButton();
}

void SourcePanel::addEditActions(FindBar* find)
{
    const auto add = [this](const QString& text, const QKeySequence& keys, const std::function<void()>& act) {
        QAction* action = addAction(text, keys, this, [this, act] {
            if (editor())
                act();
        });
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        m_editActions << action;
    };
    add("&Undo", QKeySequence::Undo, [this] { editor()->undo(); });
    add("&Redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z, [this] { editor()->redo(); });
    add("Cu&t", QKeySequence::Cut, [this] { editor()->cut(); });
    add("&Copy", QKeySequence::Copy, [this] { editor()->copy(); });
    add("&Paste", QKeySequence::Paste, [this] { editor()->paste(); });
    add("&Find…", QKeySequence::Find, [find] { find->open(); });
    add("Find &Next", Qt::Key_F3, [find] { find->findNext(false); });
    add("Find Pre&vious", Qt::SHIFT | Qt::Key_F3, [find] { find->findNext(true); });
}

bool SourcePanel::event(QEvent* event)
{
    // While the focus is here, Ctrl+S saves the source and not the table.
    const bool key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!key || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Save))
        return Panel::event(event);
    if (event->type() == QEvent::KeyPress)
        saveAll();
    event->accept();
    return true;
}

CodeEditor* SourcePanel::editor() const
{
    return dynamic_cast<CodeEditor*>(m_editors->currentWidget());
}

QStringList SourcePanel::targetFiles() const
{
    const TargetPointer& target = m_selection.target();
    QStringList files;
    if (target && target->isProblem()) {
        const TargetSummary& summary = *target->summary();
        for (const auto& stage : summary.stages)
            files.insert(toQt(stage.name) == m_selection.stage() ? 0 : files.size(), toQt(stage.sourcePath));
        for (const std::string& file : summary.files) {
            if (!target->isData(file))
                files << toQt(file);
        }
    } else if (target && !target->summary() && target->kind() == TargetDocument::Kind::Target) {
        files << target->source();
    }
    files.removeAll(QString());
    files.removeDuplicates();
    return files;
}

void SourcePanel::refresh()
{
    const TargetPointer& target = m_selection.target();
    const std::string fingerprint =
        !target ? "" : (target->summary() ? target->fingerprint() : "") + target->failure().toStdString();
    const bool changed = std::exchange(m_fingerprint, fingerprint) != fingerprint;
    if (const QStringList files = targetFiles(); files != m_listed) {
        m_listed = files;
        m_choice->clear();
        for (const QString& file : files) {
            m_choice->addItem(QFileInfo(file).fileName());
            m_choice->setItemData(m_choice->count() - 1, literalHtml(file), Qt::ToolTipRole);
        }
        m_choice->setEnabled(!files.isEmpty());
        m_editors->setCurrentIndex(0);
        if (!files.isEmpty())
            showFile(files[0]);
    } else if (changed && !files.isEmpty()) {
        showFile(files[m_choice->currentIndex()]);
    }
    const KernelInfo kernel = m_selection.run() ? m_selection.run()->info().kernelInfo : KernelInfo();
    m_memory->setText(
        kernel.maxGroupSize == 0 || m_listed.isEmpty()
            ? QString()
            : toQt(formatText("Local memory {} · private {} · groups up to {}", formatBytes(kernel.localMemoryBytes),
                              formatBytes(kernel.privateMemoryBytes), kernel.maxGroupSize)));
    m_memory->setToolTip(m_memory->text());
    markFindings();
}

void SourcePanel::markFindings()
{
    const auto focus = m_explanations.focus();
    const bool current = focus && !m_selection.target()->isStale(*m_selection.run());
    // A rewrite's findings are at the lines of its own source.
    const Explanation* explanation = current && recipeOf(*focus).empty() ? m_explanations.of(*focus) : nullptr;
    const Explanation* baseline = current ? m_explanations.of(m_selection.run()->index().baseline()) : nullptr;
    for (auto file = m_files.begin(); file != m_files.end(); ++file) {
        std::map<int, QString> notes;
        const auto note = [&](const Place& place, const std::string& text) {
            if (place.line > 0 && file.key().endsWith(toQt(place.file)))
                notes[static_cast<int>(place.line)] += toQt(text) + " ";
        };
        if (explanation) {
            for (const Hazard& hazard : explanation->hazards)
                note(hazard.place, toString(hazard));
            for (const KernelFinding& finding : explanation->findings)
                note(finding.place, finding.text);
        }
        if (baseline && baseline != explanation) {
            for (const KernelFinding& finding : baseline->findings) {
                if (!notes.contains(static_cast<int>(finding.place.line)))
                    note(finding.place, "In the baseline: " + finding.text);
            }
        }
        file->editor->setNotes(std::move(notes));
    }
}

bool SourcePanel::showPlace(const QString& file, int line, int column)
{
    refresh();
    // Only the target's own files open, whatever a log names.
    const QString name = QFileInfo(file).fileName();
    auto found = std::ranges::find_if(m_listed, [&](const QString& path) { return path.endsWith(file); });
    if (found == m_listed.end())
        found = std::ranges::find_if(m_listed, [&](const QString& path) { return QFileInfo(path).fileName() == name; });
    if (found != m_listed.end())
        showFile(*found, line, column);
    return found != m_listed.end();
}

void SourcePanel::showFile(const QString& path, int line, int column)
{
    File& file = m_files[path];
    if (!file.editor) {
        file.editor = new CodeEditor;
        file.editor->setReadOnly(true);
        file.editor->setAccessibleName(QFileInfo(path).fileName());
        m_editors->addWidget(file.editor);
        connect(file.editor, &QPlainTextEdit::modificationChanged, this, &SourcePanel::modifiedChanged);
    }
    m_editors->setCurrentWidget(file.editor);
    m_choice->setCurrentIndex(static_cast<int>(m_listed.indexOf(path)));
    setFocusProxy(file.editor);
    m_jobs
        .run(
            Worker::Files,
            [name = path.toStdString()] {
                const std::string bytes = readFile(name, maxEditedBytes);
                return ReadSource{bytes, decodeText(bytes, name), QFileInfo(toQt(name)).isWritable()};
            },
            [this, path, line, column](const ReadSource& read) {
                File& held = m_files[path];
                if ((!held.loaded || held.onDisk != read.bytes) && !held.editor->document()->isModified()) {
                    held.onDisk = read.bytes;
                    held.loaded = true;
                    held.editor->setSource(toQt(read.text), path.endsWith(".toml"));
                    // Saving must not change what the user did not edit, as it would in another encoding.
                    const bool lossless = toQt(read.text).toStdString() == read.text && read.bytes.ends_with(read.text);
                    held.editor->setReadOnly(!lossless || !read.writable);
                }
                if (line > 0)
                    held.editor->goTo(line, column);
            },
            [this, path](const Failure& failure) { m_files[path].editor->setPlaceholderText(failure.message); })
        .detach(this);
}

QStringList SourcePanel::modifiedFiles() const
{
    QStringList paths;
    for (auto file = m_files.begin(); file != m_files.end(); ++file) {
        if (file->editor->document()->isModified())
            paths << file.key();
    }
    return paths;
}

void SourcePanel::updateSaveButton()
{
    m_save->setEnabled(!modifiedFiles().isEmpty());
}

void SourcePanel::saveAll(const std::function<void()>& then)
{
    if (const QStringList paths = modifiedFiles(); !paths.isEmpty())
        save(paths[0], [this, then] { saveAll(then); });
    else if (then)
        then();
}

void SourcePanel::save(const QString& path, const std::function<void()>& then)
{
    const File& file = m_files[path];
    const std::string bytes = encodedLike(file.onDisk, *file.editor);
    m_jobs
        .run(
            Worker::Files,
            [name = path.toStdString(), bytes, expected = file.onDisk] {
                const std::string found = QFileInfo::exists(toQt(name)) ? readFile(name, maxEditedBytes) : expected;
                if (found == expected)
                    replaceFile(name, bytes);
                return found;
            },
            [this, path, bytes, then, expected = file.onDisk](const std::string& found) {
                File& held = m_files[path];
                if (found != expected && found != bytes)
                    return askWhichToKeep(path, found, then);
                held.onDisk = bytes;
                held.editor->document()->setModified(encodedLike(bytes, *held.editor) != bytes);
                if (m_selection.target())
                    m_selection.target()->reload();
                then();
            },
            m_messages.reporter("The file was not saved"))
        .detach(this);
}

void SourcePanel::askWhichToKeep(const QString& path, const std::string& theirs, const std::function<void()>& then)
{
    // It has no event loop of its own, which would hold up the engine's messages.
    auto* question = new QMessageBox(QMessageBox::Warning, "Save", path + " was changed by another program.",
                                     QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->button(QMessageBox::Save)->setText("Overwrite It");
    question->button(QMessageBox::Discard)->setText("Discard My Edits");
    question->setDefaultButton(QMessageBox::Cancel);
    connect(question, &QDialog::finished, this, [this, path, theirs, then](int answer) {
        File& held = m_files[path];
        if (answer == QMessageBox::Save) {
            held.onDisk = theirs;
            save(path, then);
        } else if (answer == QMessageBox::Discard) {
            held.editor->document()->setModified(false);
            held.loaded = false;
            if (m_listed.contains(path))
                showFile(path);
            then();
        }
    });
    question->open();
}

} // namespace ndtune
