#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace ndtune {

/// The work failed. The message is written for the user. The command line exits with status 1.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Bad usage or unreadable input. The command line exits with status 2.
class InputError : public Error {
public:
    explicit InputError(const std::string& cause);
    /// Reads "file:line: cause". Line 0 stands for the whole file.
    InputError(const std::string& file, std::size_t line, const std::string& cause);

    const std::string& file() const { return m_file; }
    std::size_t line() const { return m_line; }
    const std::string& cause() const { return m_cause; }

private:
    std::string m_file;
    std::size_t m_line = 0;
    std::string m_cause;
};

/// A stop was requested during work that has no partial result to return.
class Stopped : public Error {
public:
    Stopped() : Error("stopped") {}
};

/// The system's words for an errno value.
std::string systemMessage(int errorNumber);

} // namespace ndtune
