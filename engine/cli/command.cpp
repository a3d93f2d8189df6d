#include "engine/cli/command.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"

#include <CLI/CLI.hpp>

namespace ndtune {

namespace {

/// Names the command that was meant, and says where its help is.
std::string describe(const CLI::ParseError& error, const CLI::App& program)
{
    const CLI::App* app = &program;
    std::string command = "ndtune";
    while (!app->get_subcommands().empty()) {
        app = app->get_subcommands().front();
        command += " " + app->get_name();
    }
    std::vector<std::string> names;
    for (const CLI::App* each : app->get_subcommands({}))
        names.push_back(each->get_name());
    const auto unknown = app->remaining();
    std::string cause = error.what();
    if (!names.empty() && !unknown.empty() && !unknown.front().starts_with('-'))
        cause = formatText("{} is not a command; the commands are {}", inQuotes(unknown.front()), join(names, ", "));
    return formatText("{}\nRun '{} --help' for more information.", cause, command);
}

/// Adds an option whose text goes to `take`.
CLI::Option* addOption(CLI::App* app, const std::string& name, const std::string& valueName, const std::string& help,
                       const std::function<void(const std::string&)>& take)
{
    return app->add_option_function<std::string>(name, take, help)->type_name(name.starts_with('-') ? valueName : "");
}

} // namespace

int Command::run(int argc, char** argv, const std::function<void(Command)>& define)
{
    CLI::App app("Finds the fastest OpenCL local work size and compile-time parameters for a kernel.", "ndtune");
    app.set_version_flag("--version", "ndtune " + version());
    app.get_formatter()->column_width(32);
    Action chosen;
    define(Command(&app, &chosen));
    try {
        app.parse(argc, argv);
        if (!chosen) {
            std::cerr << app.help();
            return 2;
        }
        const int status = chosen();
        finishOutput();
        return status;
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0)
            return app.exit(error);
        printError(describe(error, app));
        return 2;
    } catch (const InputError& error) {
        printError(error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        printError("out of memory");
        return 1;
    } catch (const std::exception& error) {
        printError(error.what());
        return 1;
    }
}

Command Command::subcommand(const std::string& name, const std::string& description)
{
    m_app->require_subcommand(0, 1);
    return {m_app->add_subcommand(name, description)->footer(""), m_chosen};
}

void Command::footer(const std::string& text)
{
    m_app->footer(text);
}

void Command::action(Action action)
{
    m_app->callback([chosen = m_chosen, action = std::move(action)] { *chosen = action; });
}

void Command::flag(const std::string& name, bool& value, const std::string& help)
{
    m_app->add_flag(name, value, help);
}

void Command::text(const std::string& name, std::string& value, const std::string& valueName, const std::string& help,
                   Need need)
{
    addOption(m_app, name, valueName, help, [=, &value](const std::string& text) {
        // A shell variable that was never set must not quietly turn saving off.
        if (text.empty() && need == Need::Optional && (valueName == "FILE" || valueName == "DIR"))
            printWarning(name + " has an empty name, so it has no effect");
        value = text;
    })->required(need == Need::Required);
}

void Command::texts(const std::string& name, std::vector<std::string>& values, const std::string& valueName,
                    const std::string& help, Need need)
{
    if (name.starts_with('-')) {
        addOption(m_app, name, valueName, help, [&values](const std::string& text) { values.push_back(text); })
            ->trigger_on_parse()
            ->required(need == Need::Required);
        return;
    }
    m_app->add_option(name, values, help)->type_name("")->required(need == Need::Required);
}

void Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                     const std::string& help, Need need)
{
    addOption(m_app, name, join(choices, "|"), help, [=, &value](const std::string& text) {
        if (std::find(choices.begin(), choices.end(), text) == choices.end())
            throw InputError(formatText("{} takes one of {}, not {}", name, join(choices, ", "), inQuotes(text)));
        value = text;
    })->required(need == Need::Required);
}

void Command::count(const std::string& name, std::optional<std::uint64_t>& value, std::uint64_t least,
                    const std::string& help)
{
    addOption(m_app, name, "N", help, [=, &value](const std::string& text) {
        const auto number = parseInteger(text);
        if (!number || *number < 0 || static_cast<std::uint64_t>(*number) < least)
            throw InputError(formatText("{} takes a whole number from {} up, not {}", name, least, inQuotes(text)));
        value = static_cast<std::uint64_t>(*number);
    });
}

void Command::seconds(const std::string& name, std::optional<double>& value, double least, const std::string& help)
{
    addOption(m_app, name, "SECONDS", help, [=, &value](const std::string& text) {
        value = parseReal(text);
        if (!value || *value < least)
            throw InputError(
                formatText("{} takes a number of seconds from {} up, not {}", name, least, inQuotes(text)));
    });
}

} // namespace ndtune
