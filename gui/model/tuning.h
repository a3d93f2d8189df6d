#pragma once

#include "engine/table/row.h"
#include "gui/model/openwork.h"
#include "gui/model/tables.h"

#include <QObject>
#include <QStringList>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// How a search differs from the plain Tune.
struct SearchOrder {
    QStringList stages; ///< empty for all
    std::optional<Configuration> baseline;
    std::function<void(TuneOptions&)> adjust;
    std::map<std::string, std::string> settings;       ///< in place of the target's own
    std::shared_ptr<const Table> table;                ///< in place of the current one
    std::function<void(const std::vector<Row>&)> then; ///< gets the rows of the stages that were completed
};

/// The options of a search, and the searches that run or wait.
class Tuning : public QObject {
    Q_OBJECT

public:
    using Committer = std::function<void(const std::function<void()>& then)>;

    Tuning(Jobs& jobs, Messages& messages, Devices& devices, OpenWork& work, Tables& tables);
    ~Tuning() override;

    const TuneOptions& options() const { return m_options; }
    void setOptions(const TuneOptions& options);
    /// The table that gives the target its baselines. Null where the current one could not hold the result.
    std::shared_ptr<const Table> tableFor(const TargetDocument& target) const;

    /// The committer takes up what the user has typed and not yet entered or saved.
    void setCommitter(Committer committer) { m_committer = std::move(committer); }
    void commitEdits(const std::function<void()>& then) const { m_committer(then); }

    void tune(const TargetPointer& target, const SearchOrder& order = {});
    /// Continues a stopped run on the device that it began on. Where that is not at hand, it asks.
    void resume(const TargetPointer& target, const RunPointer& run);
    bool canResume(const TargetDocument& target, const RunDocument& run) const;
    void stop(const TargetDocument& target);
    /// Also stops whatever else uses a device.
    void stopAll();

    /// Being searched, or waiting for the device.
    bool isQueued(const TargetDocument& target) const;
    /// The oldest run that is being searched now, or null.
    RunPointer liveRun() const;

signals:
    void optionsChanged();
    void progressed();
    void stopped();
    /// A search of one stage has given its result.
    void runFinished(const ndtune::TargetPointer& target, const ndtune::RunPointer& run);

private:
    struct Search;

    void start(const TargetPointer& target, TargetRequest request, TuneOptions options, const SearchOrder& order,
               bool resumes);
    void beginRun(Search& search, const RunInfo& info);
    void endRun(Search& search, const Result* result);

    Jobs& m_jobs;
    Messages& m_messages;
    Devices& m_devices;
    Tables& m_tables;
    TuneOptions m_options;
    Committer m_committer = [](const std::function<void()>& then) { then(); };
    std::vector<std::unique_ptr<Search>> m_searches;
};

} // namespace ndtune
