#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace ndtune {

/// A command or subcommand. It keeps CLI11, which takes long to compile, in one file. Names without dashes are
/// positional. The variables must outlive the parse, so keep them in a shared_ptr that the action holds.
class Command {
public:
    enum class Need { Optional, Required };
    /// Returns the exit status, or throws Error (1) or InputError (2).
    using Action = std::function<int()>;

    /// Describes the program through `define`, parses the arguments, runs the chosen action and reports its errors.
    static int run(int argc, char** argv, const std::function<void(Command)>& define);

    Command subcommand(const std::string& name, const std::string& description);
    /// Shown at the end of --help.
    void footer(const std::string& text);
    void action(Action action);

    void flag(const std::string& name, bool& value, const std::string& help);
    void text(const std::string& name, std::string& value, const std::string& valueName, const std::string& help,
              Need need = Need::Optional);
    /// An option that may be repeated, or the remaining positionals.
    void texts(const std::string& name, std::vector<std::string>& values, const std::string& valueName,
               const std::string& help, Need need = Need::Optional);
    void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                const std::string& help, Need need = Need::Optional);
    void count(const std::string& name, std::optional<std::uint64_t>& value, std::uint64_t least,
               const std::string& help);
    void seconds(const std::string& name, std::optional<double>& value, double least, const std::string& help);

private:
    Command(CLI::App* app, Action* chosen) : m_app(app), m_chosen(chosen) {}

    CLI::App* m_app;
    Action* m_chosen;
};

} // namespace ndtune
