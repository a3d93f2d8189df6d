#pragma once

#include "engine/capture/observedrun.h"

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace ndtune {

/// Runs a program without and with a table, in turns, and compares the times and the output.
class PairedRuns {
public:
    struct Setup {
        ProgramCommand without;
        ProgramCommand with; ///< the same, unless the program loads the table itself
        std::string table;   ///< for the layer to apply; empty where the program loads it
        std::vector<std::string> checkFiles;
        /// Names the group in which a launch's time is counted. Without it, no group is timed apart.
        std::function<std::string(const CapturedLaunch&)> groupOf;
        /// As in LayerSettings.
        std::uint64_t maxSizes = 0;
        /// Called before each run.
        std::function<void()> beforeRun;
        /// For a program that loads its table itself: makes each run, in place of the commands, and times its groups.
        std::function<ObservedRun(bool withTable, std::map<std::string, double>& groupMs)> run;
    };

    /// `output` gets every run's, and may hold earlier runs without the table. It must outlive this.
    PairedRuns(Setup setup, OutputCheck& output, std::stop_token stop);

    // These return false where a run failed or was stopped; comparison() then says which.
    /// One run that is not timed, which fills the caches of the driver and the program.
    bool warmUp(bool withTable);
    /// The order alternates, so that a steady drift favours neither.
    bool addPair();

    std::size_t pairs() const { return m_sides[1].size(); }
    bool failedWithTable() const { return m_failedWithTable; }
    Comparison comparison() const;
    /// Of one group's launches.
    ComparedTime groupTime(const std::string& group) const;
    /// Whether the table changed one of the group's launches.
    bool isChanged(const std::string& group) const;

private:
    struct Times {
        double deviceMs = 0;
        double wallMs = 0;
        std::map<std::string, double> groupMs;
    };

    std::optional<Times> run(bool withTable);
    ComparedTime compare(const std::function<double(const Times&)>& measure, bool changed) const;

    Setup m_setup;
    OutputCheck& m_output;
    std::stop_token m_stop;
    Comparison m_state; ///< without its times
    bool m_failedWithTable = false;
    // These are indexed by whether the table was applied.
    std::array<std::vector<Times>, 2> m_sides;
    std::array<std::uint64_t, 2> m_launches{};
};

} // namespace ndtune
