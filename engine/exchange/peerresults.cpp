#include "engine/exchange/peerresults.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/exchange/peerformats.h"

#include <algorithm>

namespace ndtune {

namespace {

using Reader = JournalContent (*)(const PeerFile&);

Reader readerOf(const PeerFile& file)
{
    if (file.has("kernel_family"))
        return readClblast;
    if (file.has("tune_params_keys") || (file.has("tune_params") && file.has("cache")))
        return readKernelTuner;
    if (file.has("Results") && (file.has("Metadata") || file.mentions("Results", "ComputationResults")))
        return readKtt;
    if (file.has("results") && (file.has("schema_version") || file.mentions("results", "invalidity")))
        return readT4;
    return nullptr;
}

} // namespace

bool isPeerResults(const std::string& path)
{
    try {
        return PeerFile::startsLikeOne(path) && readerOf(PeerFile(path)) != nullptr;
    } catch (const InputError&) {
        return false;
    }
}

JournalContent readPeerResults(const std::string& path)
{
    const PeerFile file(path);
    file.checkStructure();
    const Reader reader = readerOf(file);
    if (reader == nullptr)
        throw InputError(path, 0, "holds no results of CLBlast, Kernel Tuner or KTT, nor T4 results");

    JournalContent content;
    try {
        content = reader(file);
    } catch (const InputError& error) {
        if (!error.file().empty())
            throw;
        throw InputError(path, 0, error.cause());
    }
    if (content.runs.empty())
        throw InputError(path, 0, "holds no results");
    if (file.isCutOff())
        content.warnings.push_back(path + ": the file is not closed; its tuner still runs or was interrupted");

    const auto impossible = [](const Measurement& each) {
        return each.outcome.status == Status::Ok && each.outcome.ms <= 0;
    };
    for (const JournalledRun& each : content.runs) {
        if (const auto count = std::ranges::count_if(each.measurements, impossible); count > 0) {
            content.warnings.push_back(
                formatText("{}: {} of its times are impossible, so their configurations count as failed", path, count));
        }
    }
    return content;
}

} // namespace ndtune
