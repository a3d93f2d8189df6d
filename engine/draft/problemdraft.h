#pragma once

#include "engine/analysis/kernelfacts.h"
#include "engine/problem/doubts.h"

#include <string>
#include <vector>

namespace ndtune {

/// A first problem for a kernel, as text for a user to correct. Lists are separated by commas.
struct ProblemDraft {
    struct Argument {
        ArgumentFacts declared;
        std::string type;         ///< a buffer's, or an image's channel type
        std::string value;        ///< a buffer's count, an image's sizes, local bytes, numbers, or hexadecimal bytes
        std::string fill;         ///< "random", "scene", a number, or a formula of i
        std::string range;        ///< of a random fill
        std::uint64_t record = 0; ///< not 0 for a list of records of so many elements, in any order
        std::string note;         ///< where the value comes from
        bool isGuess = false;
    };
    struct Parameter {
        std::string name;
        std::vector<std::uint64_t> values;
    };

    std::string source; ///< this and the folders are relative to the working directory
    std::vector<std::string> includeFolders;
    std::string options;
    std::vector<std::string> guessedDefines;
    std::string kernel;
    std::string sizes;  ///< "width = 1920, height = 1080"
    std::string global; ///< "width, height"
    std::string offset, local, defaultLocal, maxLocal;
    std::vector<Parameter> parameters;
    std::string groupNote; ///< what the kernel asks of its group, in sentences
    std::vector<Argument> arguments;

    /// What is still wrong, or could not be tried, in sentences.
    std::vector<std::string> warnings;
    std::string trialNote; ///< where there are none: what a trial of the draft showed
    /// The file gets those that edits to the draft have not made lapse.
    std::vector<Doubt> doubts;
};

/// "gain = 1.0", "the content of cols" and so on, for all but the sizes, which are always guesses.
std::vector<std::string> guessesOf(const ProblemDraft& draft);

/// The problem file, for saving in that folder. Throws InputError for sizes that are not NAME = INTEGER, or for a
/// missing value.
std::string problemText(const ProblemDraft& draft, const std::string& folder);

/// Adds a doubt about the draft as it is now.
void addDoubt(ProblemDraft& draft, Doubt::Kind kind, std::string text);

/// Adds the warning that no trial was made, and a doubt where an integer argument is a mere placeholder.
void markAsUntried(ProblemDraft& draft, std::string warning);

/// "width", "height" and so on, for a type such as image2d_t.
std::vector<std::string> imageSizeKeys(const std::string& type);

} // namespace ndtune
