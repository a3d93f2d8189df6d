#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace ndtune {

/// The files that a problem is made of. It reads each from disk once and keeps it. A sealed store never touches the
/// disk, which is how a runner reads the same problem from content alone.
class FileStore {
public:
    struct File {
        std::shared_ptr<const std::string> bytes;
        std::string hash;
    };

    /// Refuses to read anything from disk that lies outside the folder, through links too.
    void confineTo(const std::string& folder);
    void seal() { m_sealed = true; }

    /// Gives a path its content, whatever the disk holds.
    void add(const std::string& path, std::string bytes);
    void add(const std::string& path, File file);

    bool has(const std::string& path) const;
    /// Throws InputError.
    const File& read(const std::string& path, std::uint64_t maxBytes);

    const std::map<std::string, File>& files() const { return m_files; }

private:
    bool mayRead(const std::string& path) const;

    std::map<std::string, File> m_files;
    std::string m_root;
    bool m_sealed = false;
};

/// The path that `name` stands for when it is written in `file`.
std::string pathBeside(const std::string& file, const std::string& name);

} // namespace ndtune
