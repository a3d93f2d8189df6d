#include "engine/layer/programidentity.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>

#include <sys/stat.h>
#include <unistd.h>

namespace ndtune::layer {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view guessMark = " guessed";
constexpr std::uint64_t maxNoteBytes = 256;
constexpr std::uint64_t maxFallbackBytes = 1 << 20;

/// Throws Error where there is no place for it.
fs::path cacheFolder()
{
    std::vector<fs::path> places;
    if (const char* cache = ::secure_getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/')
        places.push_back(fs::path(cache) / "ndtune");
    if (const char* home = ::secure_getenv("HOME"); home != nullptr && *home == '/')
        places.push_back(fs::path(home) / ".cache/ndtune");
    // Services often have no home.
    places.emplace_back("/var/tmp");
    for (const fs::path& place : places) {
        std::error_code error;
        fs::create_directories(place, error);
        const fs::path folder =
            place / (&place == &places.back() ? "ndtune-" + std::to_string(::geteuid()) : "programs");
        ::mkdir(folder.c_str(), S_IRWXU);
        struct stat status{};
        if (::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid())
            return folder;
    }
    throw Error("there is no cache folder");
}

/// Holds an entry for each source that was seen with these kernels on this device.
fs::path sourcesFolder(cl_program program, cl_device_id device)
{
    const std::string list = queryText(next.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    const auto parts = split(list, ";");
    std::vector<std::string> names(parts.begin(), parts.end());
    std::ranges::sort(names);
    names.push_back(queryText(next.clGetDeviceInfo, device, CL_DEVICE_NAME));
    return cacheFolder() / ("sources-" + contentHash(join(names, ";")));
}

void writeOrigin(const std::string& binaryHash, const ProgramIdentity& identity)
{
    const std::string verbatim = identity.verbatimTag ? " " + identity.verbatimTag->text() : "";
    writePrivateFile(cacheFolder() / binaryHash,
                     identity.tag.text() + verbatim + std::string(identity.guessed ? guessMark : ""));
}

std::optional<ProgramIdentity> readOrigin(const std::string& binaryHash)
{
    const std::string path = cacheFolder() / binaryHash;
    const std::string note = isPlainFile(path) ? readFile(path, maxNoteBytes) : "";
    const auto words = split(note, " ");
    const auto tag = ProgramTag::parse(words.at(0));
    if (!tag)
        return std::nullopt;
    return ProgramIdentity{*tag, note.ends_with(guessMark),
                           words.size() > 1 ? ProgramTag::parse(words[1]) : std::nullopt};
}

/// Holds the tag of a binary of unknown origin, which depends on the options that it was built with.
std::string launchedNote(const std::string& binaryHash)
{
    return cacheFolder() / ("launched-" + binaryHash);
}

/// The hashes of the binaries that this process was refused.
struct RefusedBinaries {
    std::mutex mutex;
    std::string hashes;
};

/// It is never destroyed: the program may call OpenCL to its last moment.
RefusedBinaries& refusedBinaries()
{
    static auto* const refused = new RefusedBinaries;
    return *refused;
}

/// Lists the binaries that a program had been refused when it launched this source.
std::string fallbackNote(const ProgramTag& source)
{
    return cacheFolder() / ("fallback-" + source.text());
}

void noteAsFallback(const ProgramTag& source)
{
    RefusedBinaries& refused = refusedBinaries();
    const std::lock_guard lock(refused.mutex);
    if (!refused.hashes.empty())
        writePrivateFile(fallbackNote(source), refused.hashes);
}

/// A guess is settled once the program has built that very source in the binary's place.
ProgramIdentity settled(ProgramIdentity origin, const std::string& binaryHash)
{
    if (const std::string note = fallbackNote(origin.tag); origin.guessed && isPlainFile(note))
        origin.guessed = readFile(note, maxFallbackBytes).find(binaryHash) == std::string::npos;
    return origin;
}

/// The one known source with the same kernels and options, unless another binary has been taken for it.
std::optional<ProgramIdentity> guessOrigin(const std::string& binaryHash, const ProgramTag& own,
                                           const fs::path& sources)
{
    std::vector<ProgramTag> candidates;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(sources, error)) {
        if (const auto tag = ProgramTag::parse(entry.path().filename().string()); tag && tag->mayBeSameProgram(own))
            candidates.push_back(*tag);
    }
    if (candidates.size() != 1)
        return std::nullopt;
    const std::string claim = sources / candidates[0].text();
    if (const std::string taken = readFile(claim, maxNoteBytes); !taken.empty() && taken != binaryHash)
        return std::nullopt;
    writePrivateFile(claim, binaryHash);
    return ProgramIdentity{candidates[0], true};
}

ProgramIdentity findIdentity(const ProgramCode& code, cl_program program, cl_device_id device, bool noteSource)
{
    const bool fromBinary = code.form == ProgramCode::Form::Binary;
    const auto binary = code.binaries.find(device);
    const std::string& hash = binary != code.binaries.end() ? binary->second.hash : code.hash;
    ProgramIdentity own{ProgramTag(fromBinary, hash, code.optionsOn(device))};
    if (code.form == ProgramCode::Form::Source)
        own.sourceHash = code.hash;
    if (!code.verbatimHash.empty())
        own.verbatimTag.emplace(false, code.verbatimHash, code.optionsOn(device));
    try {
        if (fromBinary) {
            if (const auto known = readOrigin(hash))
                return settled(*known, hash);
            if (const auto guess = guessOrigin(hash, own.tag, sourcesFolder(program, device))) {
                writeOrigin(hash, *guess);
                return settled(*guess, hash);
            }
            if (noteSource)
                writePrivateFile(launchedNote(hash), own.tag.text());
        } else if (noteSource) {
            const fs::path sources = sourcesFolder(program, device);
            makePrivateFolder(sources);
            if (!isPlainFile(sources / own.tag.text()))
                writePrivateFile(sources / own.tag.text(), "");
            noteAsFallback(own.tag);
        }
    } catch (const Error&) {
        // Without the cache, a binary is named by the hash of its content.
    }
    return own;
}

} // namespace

ProgramIdentity identify(Build& build, cl_program program, cl_device_id device, bool noteSource)
{
    {
        const std::lock_guard lock(build.mutex);
        if (const auto found = build.identities.find(device); found != build.identities.end())
            return found->second;
    }
    const ProgramIdentity identity = findIdentity(build.code, program, device, noteSource);
    const std::lock_guard lock(build.mutex);
    return build.identities.emplace(device, identity).first->second;
}

bool refusesBinary(const std::string& binaryHash, const std::vector<std::string>& tags)
{
    const auto origin = readOrigin(binaryHash);
    const std::string note = launchedNote(binaryHash);
    const std::string tag = origin ? origin->tag.text() : isPlainFile(note) ? readFile(note, maxNoteBytes) : "";
    if (std::ranges::count(tags, tag) == 0)
        return false;
    RefusedBinaries& refused = refusedBinaries();
    const std::lock_guard lock(refused.mutex);
    if (refused.hashes.find(binaryHash) == std::string::npos)
        refused.hashes += binaryHash + "\n";
    return true;
}

void rememberBinaries(Build& build, cl_program program, const unsigned char* const* binaries, std::size_t count)
{
    const auto devices = queryList<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    const auto sizes = queryList<std::size_t>(next.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    for (std::size_t index = 0; index < std::min({count, devices.size(), sizes.size()}); ++index) {
        if (binaries[index] != nullptr && sizes[index] != 0)
            writeOrigin(contentHash({reinterpret_cast<const char*>(binaries[index]), sizes[index]}),
                        findIdentity(build.code, program, devices[index], false));
    }
}

std::string fetchBinary(cl_program program, cl_device_id device)
{
    const auto devices = queryList<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    const auto sizes = queryList<std::size_t>(next.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const auto place = static_cast<std::size_t>(std::ranges::find(devices, device) - devices.begin());
    std::vector<std::string> binaries(sizes.size());
    std::vector<char*> pointers;
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        binaries[index].resize(sizes[index]);
        pointers.push_back(binaries[index].data());
    }
    if (place >= binaries.size() || next.clGetProgramInfo(program, CL_PROGRAM_BINARIES, pointers.size() * sizeof(char*),
                                                          pointers.data(), nullptr) != CL_SUCCESS)
        return {};
    return std::move(binaries[place]);
}

} // namespace ndtune::layer
