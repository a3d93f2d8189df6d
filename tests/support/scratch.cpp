#include "tests/support/scratch.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace ndtune::test {

namespace fs = std::filesystem;

Scratch::Scratch() : m_root(fs::temp_directory_path() / "ndtune-test-XXXXXX")
{
    if (::mkdtemp(m_root.data()) == nullptr)
        throw Error("cannot make " + m_root);
}

Scratch::~Scratch()
{
    std::error_code ignored;
    fs::remove_all(m_root, ignored);
}

std::string Scratch::path(const std::string& name) const
{
    return name.empty() ? m_root : m_root + "/" + name;
}

std::string Scratch::write(const std::string& name, std::string_view content) const
{
    fs::create_directories(fs::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
}

std::string Scratch::read(const std::string& name) const
{
    return readFile(path(name), 1ULL << 32);
}

} // namespace ndtune::test
