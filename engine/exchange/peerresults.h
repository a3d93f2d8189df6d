#pragma once

#include "engine/search/journal.h"

#include <string>

namespace ndtune {

/// Whether the file holds another tuner's results, judged by its content. False where it cannot be read.
bool isPeerResults(const std::string& path);

/// Opens CLBlast's tuner JSON, a Kernel Tuner cache, KTT's results or T4 results as finished runs, like a journal's.
/// They name no target, so they cannot be measured again. Throws InputError.
JournalContent readPeerResults(const std::string& path);

} // namespace ndtune
