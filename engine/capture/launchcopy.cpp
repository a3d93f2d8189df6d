#include "engine/capture/launchcopy.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"
#include "engine/space/launchrules.h"

#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>

#include <fcntl.h>
#include <sys/file.h>

namespace ndtune {

namespace {

/// A TOML string that holds a template of exactly this text.
std::string literal(std::string_view text)
{
    std::string result = "\"";
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ' || c == '\x7f')
            result += formatText("\\u{:04x}", static_cast<int>(c));
        else if (c == '"' || c == '\\')
            result += {'\\', c};
        else
            result.append(c == '{' || c == '}' ? 2 : 1, c);
    }
    return result + "\"";
}

std::string list(const Size3& size, unsigned dimensions)
{
    std::vector<std::string> parts;
    for (unsigned axis = 0; axis < dimensions; ++axis)
        parts.push_back(std::to_string(size[axis]));
    return "[" + join(parts, ", ") + "]";
}

/// What four bytes most likely mean, for whoever edits them.
std::string reading(const std::string& bytes)
{
    std::int32_t integer = 0;
    float real = 0;
    if (bytes.size() != sizeof(integer))
        return {};
    std::memcpy(&integer, bytes.data(), sizeof(integer));
    std::memcpy(&real, bytes.data(), sizeof(real));
    const bool isReal = std::abs(real) > 1e-20F && std::abs(real) < 1e20F;
    return isReal ? formatText(" # {} as a float", real) : formatText(" # {} as an int", integer);
}

std::string argumentLine(const LaunchCopy::Argument& argument)
{
    using Kind = LaunchCopy::Argument::Kind;
    if (argument.kind == Kind::Named)
        return literal(argument.value) + ",";
    if (argument.kind == Kind::Local)
        return formatText("{{ local_bytes = {} }},", argument.localBytes);
    if (argument.kind == Kind::Null)
        return "{ null = true },";
    std::string digits;
    for (const char byte : argument.value)
        digits += formatText("{:02x}", static_cast<unsigned char>(byte));
    return formatText("{{ bytes = \"{}\" }},{}", digits, reading(argument.value));
}

/// The folders in which the program's compiler looked for included files, as a TOML list.
std::string includeFolders(const LaunchCopy& copy)
{
    std::vector<std::string> folders{literal(copy.includesFrom)};
    const std::vector<std::string> words = splitShellWords(copy.options);
    for (std::size_t index = 0; index < words.size(); ++index) {
        const bool isApart = words[index] == "-I" && index + 1 < words.size();
        if (isApart || words[index].starts_with("-I"))
            folders.push_back(
                literal((std::filesystem::path(copy.includesFrom) / (isApart ? words[++index] : words[index].substr(2)))
                            .string()));
    }
    return "[" + join(folders, ", ") + "]";
}

/// A problem file's text, and the files that it names.
class ProblemWriter {
public:
    explicit ProblemWriter(const LaunchCopy& copy) : m_up(copy.includesFrom.empty() ? "" : "../")
    {
        m_text = "# A captured launch. Its output must equal the program's own, byte for byte. To allow for rounding,\n"
                 "# give a buffer its real type, its count in elements and a tolerance.\nformat = 1\n";
        set("description", literal("captured on " + copy.device));
        set("config_id", literal(copy.configId));
        if (!copy.includesFrom.empty())
            set("include_dirs", includeFolders(copy));
        for (const auto& memory : copy.memory)
            addMemory(memory);
        for (const auto& sampler : copy.samplers) {
            m_text += formatText("\n[samplers.{}]\nnormalized = {}\n", sampler.name, sampler.normalized);
            set("addressing", literal(sampler.addressing));
            set("filter", literal(sampler.filter));
        }
        addStage(copy);
    }

    const std::string& text() const { return m_text; }
    const std::map<std::string, std::string_view>& files() const { return m_files; }

private:
    void set(std::string_view key, const std::string& value) { m_text += formatText("{} = {}\n", key, value); }

    void setCount(std::string_view key, std::uint64_t value)
    {
        if (value != 0)
            set(key, std::to_string(value));
    }

    void setFile(std::string_view key, const std::string& content, std::string_view ending)
    {
        const std::string name = formatText("{}/{}{}", captureDataFolder, contentHash(content), ending);
        m_files[name] = content;
        set(key, literal(m_up + name));
    }

    void addMemory(const LaunchCopy::Memory& memory)
    {
        const bool isImage = !memory.channels.empty();
        m_text += formatText("\n[{}.{}]\n", isImage ? "images" : "buffers", memory.name);
        if (isImage) {
            set("channels", literal(memory.channels));
            set("channel_type", literal(memory.channelType));
            setCount("width", memory.width);
            setCount("height", memory.height);
            setCount("depth", memory.depth);
            setCount("layers", memory.layers);
        } else {
            set("type", literal("uchar"));
            setCount("count", memory.bytes);
        }
        if (!memory.parent.empty()) {
            set(isImage ? "from_buffer" : "parent", literal(memory.parent));
            setCount(isImage ? "row_pitch" : "offset", isImage ? memory.rowPitch : memory.offset);
            return;
        }
        setFile("file", memory.before, ".bin");
        if (memory.after != memory.before)
            setFile("reference", memory.after, ".bin");
        else if (memory.readOnly)
            set("access", literal("read"));
        if (isImage)
            set("tolerance", "0");
    }

    void addStage(const LaunchCopy& copy)
    {
        const Geometry& geometry = copy.geometry;
        const auto kind = static_cast<std::size_t>(copy.codeKind);
        m_text += "\n[[stages]]\n";
        setFile(std::array{"source", "binary", "il"}[kind], *copy.code, std::array{".cl", ".program", ".spv"}[kind]);
        set("kernel", literal(copy.kernel));
        if (!trimmed(copy.options).empty())
            set("options", literal(trimmed(copy.options)));
        set("global", list(geometry.gws, geometry.dimensions));
        if (geometry.offset != Size3{})
            set("offset", list(geometry.offset, geometry.dimensions));
        if (geometry.lws != driverChoice)
            set("default_local", list(geometry.lws, geometry.dimensions));
        // A larger group would overrun the local arrays, and might still give the right output by luck.
        if (geometry.lws != driverChoice && copy.usesLocalMemory)
            set("max_local", list(geometry.lws, geometry.dimensions) + " # its local memory was sized for this");
        // A binary's options may not show non-uniform groups, but a size that does not divide the global size does.
        if (paddedSize(geometry.gws, geometry.lws) != geometry.gws)
            set("non_uniform", "true");
        else if (!copy.nonUniformGroups)
            set("non_uniform", "false");
        m_text += "args = [\n";
        for (const auto& argument : copy.arguments)
            m_text += "    " + argumentLine(argument) + "\n";
        m_text += "]\n";
    }

    std::string m_up; ///< from the problem file's folder to the capture's
    std::string m_text;
    std::map<std::string, std::string_view> m_files;
};

class FolderLock {
public:
    explicit FolderLock(const std::string& folder) : m_file(::open(folder.c_str(), O_RDONLY | O_CLOEXEC))
    {
        while (::flock(m_file.get(), LOCK_EX) != 0 && errno == EINTR) {
        }
    }
    // Closing would not be enough where the program has forked meanwhile.
    ~FolderLock() { ::flock(m_file.get(), LOCK_UN); }

private:
    Descriptor m_file;
};

} // namespace

std::string overSizeCap(std::uint64_t bytes, std::uint64_t maxBytes)
{
    return formatText("its {} would take the capture past its size cap of {} (--max-bytes)", formatBytes(bytes),
                      formatBytes(maxBytes));
}

std::optional<std::string> storeCopy(const LaunchCopy& copy, const std::string& folder, const std::string& name,
                                     bool replace, std::uint64_t maxBytes)
{
    const ProblemWriter problem(copy);
    const std::string path = folder + "/" + name;
    const std::string totalPath = formatText("{}/{}/stored-bytes", folder, captureLogFolder);
    const FolderLock lock(folder);
    if (!replace && isPlainFile(path))
        return std::nullopt;

    auto files = problem.files();
    std::erase_if(files, [&](const auto& file) { return isPlainFile(folder + "/" + file.first); });
    std::uint64_t bytes = 0;
    for (const auto& [file, content] : files)
        bytes += content.size();
    const auto stored = isPlainFile(totalPath) ? parseInteger(trimmed(readFile(totalPath, 64))) : std::nullopt;
    const std::uint64_t total = static_cast<std::uint64_t>(stored.value_or(0)) + bytes;
    if (bytes != 0 && total > maxBytes)
        return overSizeCap(bytes, maxBytes);

    for (const auto& [file, content] : files)
        writePrivateFile(folder + "/" + file, content);
    writePrivateFile(totalPath, formatText("{}\n", total));
    if (!copy.includesFrom.empty())
        makePrivateFolder(folder + "/" + captureIncludingFolder);
    // Last, so that a problem file never names what is not there.
    writePrivateFile(path, problem.text());
    return std::nullopt;
}

} // namespace ndtune
