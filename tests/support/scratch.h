#pragma once

#include <string>
#include <string_view>

namespace ndtune::test {

/// A temporary folder, removed with its content.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::string path(const std::string& name = "") const;
    /// Returns the file's path. Folders on the way are made.
    std::string write(const std::string& name, std::string_view content) const;
    std::string read(const std::string& name) const;

private:
    std::string m_root;
};

} // namespace ndtune::test
