#include "engine/base/standardstreams.h"
#include "engine/cli/commands.h"

int main(int argc, char** argv)
{
    using namespace ndtune;
    reserveStandardDescriptors();
    return Command::run(argc, argv, [](Command program) {
        program.footer("Run 'ndtune COMMAND --help' for a command's options.\n"
                       "Exit status: 0 done, 1 the work failed, 2 bad usage or unreadable input.");
        addListCommands(program);
        addNewCommand(program);
        addTuneCommand(program);
        addExplainCommand(program);
        addRewriteCommand(program);
        addRunCommand(program);
        addCandidatesCommand(program);
        addTableCommand(program);
        addExportCommand(program);
        addCaptureCommands(program);
    });
}
