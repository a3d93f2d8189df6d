#pragma once

#include "engine/table/row.h"
#include "gui/shell/entry.h"
#include "gui/shell/remotes.h"

class QFileSystemWatcher;
class QTimer;

namespace ndtune {

enum class Notice { Note, Warning, Error };

/// How a search differs from the plain Tune.
struct TuneOrder {
    QStringList stages; ///< empty for all
    RunPointer resumeFrom;
    std::optional<Mode> mode;
    std::shared_ptr<const Table> table;                ///< in place of the editor's
    std::function<void(const std::vector<Row>&)> then; ///< gets the rows of the stages that were completed
};

/// What the window shows, and what the user can do with it. It has no widgets: each panel observes it.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench();
    ~Workbench() override;

    Engine& engine() { return *m_engine; }

    // What is open and what is chosen: workbench.cpp.
    const std::vector<EntryPointer>& entries() const { return m_entries; }
    const EntryPointer& entry() const { return m_entry; }
    const QString& stage() const { return m_stage; }
    const RunPointer& run() const { return m_run; }
    const RunPointer& otherRun() const { return m_other; }
    std::optional<Configuration> selected() const { return m_run ? m_run->selected : std::nullopt; }
    void show(const EntryPointer& entry, const QString& stage = {});
    void showRun(const RunPointer& run);
    void compareWith(const RunPointer& other);
    void select(const Configuration& configuration);
    void togglePinned(const Configuration& configuration);
    void chooseBaseline(const std::optional<Configuration>& baseline);
    /// An empty value restores the problem's own.
    void changeSetting(const std::string& name, const std::string& value);
    void changeInput(const std::string& buffer, const QString& file);
    void close(const EntryPointer& entry);
    /// Those with measurements by hand that no file holds.
    std::vector<RunPointer> unsavedRuns() const;
    bool hasUnsavedRuns() const { return !unsavedRuns().empty(); }
    /// The `ndtune tune` command for the current entry and options.
    QString command(const QString& tablePath) const;

    const TuneOptions& options() const { return m_options; }
    void setOptions(const TuneOptions& options);
    const std::shared_ptr<const Table>& table() const { return m_table; }
    void setTable(std::shared_ptr<const Table> table);

    // Files: workbenchfiles.cpp.
    /// Lists the built-in kernels, the samples and the recent files.
    void listLibrary();
    /// `then` runs once the entry is shown.
    void open(const QString& name, std::function<void()> then = {});
    QStringList recentFiles() const;
    void remember(const QString& path);
    /// Reads an entry's files again.
    void reload(const EntryPointer& entry);
    /// The current run and its entry's latest of the other stages.
    std::vector<RunPointer> shownRuns() const;
    void saveRuns(const QString& path) { saveRuns(path, shownRuns(), {}); }
    void saveRuns(const QString& path, const std::vector<RunPointer>& records, const std::function<void()>& then);
    void saveText(const QString& path, const QString& text);
    /// `format` is one of exportFormats().
    void exportRuns(const std::string& format, const QString& path);
    /// Where each search's journal is kept as it runs.
    static QString journalFolder();

    // The choice of device: workbenchdevice.cpp.
    const std::vector<DeviceInfo>& devices() const { return m_devices; }
    const std::optional<DeviceInfo>& device() const { return m_device; }
    const Remote& remote() const { return m_remote; }
    /// An empty command is this machine, and an empty `device` the default one.
    void useDevice(const Remote& remote, const QString& device);
    /// Asks a new runner, which sees the drivers that were installed meanwhile.
    void findDevicesAgain();
    bool isFindingDevices() const { return m_engine->isPending(m_deviceJob); }

    // Searching and measuring: workbenchruns.cpp.
    void tune(const EntryPointer& entry, const TuneOrder& search = {});
    /// Takes up what the user has typed and not yet entered or saved, and then calls its argument.
    std::function<void(const std::function<void()>&)> commitEdits = [](const std::function<void()>& then) { then(); };
    /// Empty where the shown run can take more measurements.
    QString whyNotMeasurable() const;
    bool canMeasure() const { return whyNotMeasurable().isEmpty(); }
    void measure(const std::vector<Configuration>& configurations);
    void stop();
    /// The run that is being searched or measured now.
    const RunPointer& liveRun() const { return m_live; }

    /// A banner for what failed, with its places in the list of problems.
    void report(const QString& what, const Failure& failure);
    Engine::OnFailure reporter(const QString& what);

signals:
    void entriesChanged();
    /// An entry's settings, files, state or runs.
    void entryChanged(const ndtune::Entry* entry);
    /// Another entry or run is shown or compared.
    void currentChanged();
    /// The shown or compared run has new data.
    void runChanged();
    void selectionChanged();
    void progressed();
    void devicesChanged();
    void tableChanged();
    void optionsChanged();
    /// The user tries again, so earlier failures are out of date.
    void retrying();
    void noticed(ndtune::Notice level, const QString& text);
    void logged(const QString& text);
    /// A failure's full text, which may hold a compiler's log. Empty once the current entry builds again.
    void diagnosed(const QString& text);
    void tableRequested(const QString& path);
    void kernelSourceRequested(const QString& path);
    void sourceRequested(const QString& path, int line, int column);

private:
    struct Search {
        EntryPointer entry;
        QString journal;
        std::string fingerprint;
        RunPointer resumed;
        std::optional<QString> machine;
    };
    struct Measuring {
        RunPointer run;
        bool replayed = false;
    };

    void pickRun();
    void touch(const Entry* entry, const RunPointer& run);
    void targetChanged(const EntryPointer& entry);
    EntryPointer addTarget(OpenedFile::Target target, const QString& group);
    void addRuns(OpenedFile opened, const QString& path);
    void watchFiles();
    void findDevices();
    /// Call it once a job for the entry is queued.
    void keepDeviceOutOfTheWay(const Entry& entry);
    void plan();
    void startSearch(const EntryPointer& entry, const TuneOrder& search);
    void connectEngine();
    void beginRun(JobId job, const RunInfo& info);
    void endRun(const Result* result);
    static RunPointer makeRecord(RunIndex index, RunRecord::State state,
                                 const std::optional<QString>& machine = std::nullopt);

    std::vector<EntryPointer> m_entries;
    EntryPointer m_entry;
    QString m_stage;
    RunPointer m_run;
    RunPointer m_other;
    TuneOptions m_options;
    std::shared_ptr<const Table> m_table;

    Remote m_remote;
    std::vector<DeviceInfo> m_devices;
    std::optional<DeviceInfo> m_device;
    JobId m_deviceJob = 0;
    std::map<JobId, Search> m_searches;
    std::map<JobId, Measuring> m_measurings;
    RunPointer m_live;
    EntryPointer m_liveEntry;

    QFileSystemWatcher* m_watcher;
    QTimer* m_planDelay;
    std::unique_ptr<Engine> m_engine;
};

} // namespace ndtune
