#include "engine/problem/filestore.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/hash.h"

#include <filesystem>

namespace ndtune {

namespace fs = std::filesystem;

void FileStore::confineTo(const std::string& folder)
{
    m_root = fs::weakly_canonical(fs::absolute(folder)) / "";
}

void FileStore::add(const std::string& path, std::string bytes)
{
    std::string hash = contentHash(bytes);
    add(path, File{std::make_shared<const std::string>(std::move(bytes)), std::move(hash)});
}

void FileStore::add(const std::string& path, File file)
{
    m_files[path] = std::move(file);
}

bool FileStore::mayRead(const std::string& path) const
{
    std::error_code error;
    return m_root.empty() || fs::weakly_canonical(fs::absolute(path, error), error).string().starts_with(m_root);
}

bool FileStore::has(const std::string& path) const
{
    std::error_code error;
    return m_files.contains(path) || (!m_sealed && mayRead(path) && fs::is_regular_file(path, error));
}

const FileStore::File& FileStore::read(const std::string& path, std::uint64_t maxBytes)
{
    if (!m_files.contains(path)) {
        if (m_sealed)
            throw InputError(path, 0, "was not sent to the runner");
        if (!mayRead(path))
            throw InputError(path, 0, "lies outside " + m_root + ", the only folder that this problem may read");
        // Reading a pipe that nobody writes would never end.
        if (std::error_code error; fs::exists(path, error) && !fs::is_regular_file(path, error))
            throw InputError(path, 0, "is not a regular file");
        add(path, readFile(path, maxBytes));
    }
    return m_files.at(path);
}

std::string pathBeside(const std::string& file, const std::string& name)
{
    return fs::path(file).parent_path() / name;
}

} // namespace ndtune
