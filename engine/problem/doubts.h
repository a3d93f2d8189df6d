#pragma once

#include "engine/base/place.h"

#include <optional>
#include <string>

namespace ndtune {

struct Node;
struct Problem;

/// Something that `ndtune new` could not settle, as the table [doubts] of a problem file keeps it. It holds a hash of
/// the part of the file that it is about, and so lapses when the user edits that part.
struct Doubt {
    enum class Kind {
        Work,  ///< the launch may not do the kernel's work; about the buffers, the options and the stages
        Local, ///< the local size is a guess; about `local` and the sizes in it, `default_local` and the parameters
    };

    Kind kind = Kind::Work;
    std::string text;
    std::string about;
    Place place;
};

/// "work", "local".
std::string toString(Doubt::Kind kind);

/// Doubt::about, for the problem file as it is.
std::string doubtedPartHash(const Node& root, Doubt::Kind kind);

/// The file's doubt of that kind, unless it has lapsed. Throws InputError.
std::optional<Doubt> standingDoubt(const Node& root, Doubt::Kind kind);
/// The same, where a setting or an input of the user's counts as an edit.
std::optional<Doubt> standingDoubt(const Problem& problem, Doubt::Kind kind);

} // namespace ndtune
