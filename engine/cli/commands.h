#pragma once

#include "engine/cli/command.h"

namespace ndtune {

// Each adds its subcommands to the program.

void addListCommands(Command program);

void addNewCommand(Command program);

void addTuneCommand(Command program);

void addRewriteCommand(Command program);

void addExplainCommand(Command program);

void addRunCommand(Command program);

void addCandidatesCommand(Command program);

void addTableCommand(Command program);

void addExportCommand(Command program);

void addOptimizeCommand(Command program);

void addCaptureCommands(Command program);

} // namespace ndtune
