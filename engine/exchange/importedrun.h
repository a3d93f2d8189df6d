#pragma once

#include "engine/base/json.h"
#include "engine/search/journal.h"

#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// What another tuner recorded of one configuration.
struct ImportedResult {
    Configuration configuration;
    Status status = Status::Ok;
    std::string detail;
    std::vector<double> timesMs;
    double buildMs = 0;
    double checkMs = 0;

    /// Names that NDTune gives to a local size or its modifier become those. A list or null becomes a word.
    void set(const std::string& name, const Json& value);
    void fail(Status failure, const std::string& reason);
};

/// Collects another tuner's results into a run.
class ImportedRun {
public:
    RunInfo info;
    std::vector<std::string> parameterOrder;

    /// Throws InputError where the result's parameters are not those of the earlier ones.
    void add(const ImportedResult& result);
    /// Counts a configuration that the tuner's constraints ruled out.
    void exclude(const Configuration& configuration);
    /// Offers a rate that the tuner worked out from `ms`. It becomes the metric if rate times time never changes.
    void offerRate(const std::string& unit, double rate, double ms);

    /// The baseline is the driver's choice, else the first configuration that works, and the best has the least median.
    JournalledRun finish(const std::string& tuner) &&;

private:
    JournalledRun m_journalled;
    Metric m_metric;
    bool m_metricHolds = true;
};

/// A field that is a number, or nothing where it is absent, null or text.
std::optional<double> numberIn(const Json& object, const char* key);

/// The numbers of an array field, times `scale`. Null, which stands for NaN, becomes the impossible time 0.
std::vector<double> timesIn(const Json& object, const char* key, double scale);

/// Milliseconds in "Microseconds", "miliseconds", "us" and so on.
std::optional<double> parseTimeUnit(const std::string& unit);
/// The same, but throws InputError for another word.
double millisecondsPer(const std::string& unit);

} // namespace ndtune
