#include "engine/base/error.h"

#include <system_error>

namespace ndtune {

InputError::InputError(const std::string& cause) : Error(cause), m_cause(cause) {}

InputError::InputError(const std::string& file, std::size_t line, const std::string& cause)
    : Error(file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause), m_file(file), m_line(line),
      m_cause(cause)
{
}

std::string systemMessage(int errorNumber)
{
    return std::generic_category().message(errorNumber);
}

} // namespace ndtune
