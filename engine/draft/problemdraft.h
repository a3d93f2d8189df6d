#pragma once

#include "engine/analysis/kernelfacts.h"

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

    /// What is still wrong, or could not be tried, in sentences. Where there is none, a trial of the draft wrote its
    /// output in bounds.
    std::vector<std::string> warnings;
};

/// "gain = 1.0", "the content of cols" and so on, for all but the sizes, which are always guesses.
std::vector<std::string> guessesOf(const ProblemDraft& draft);

/// The problem file, for saving in that folder. Throws InputError for sizes that are not NAME = INTEGER, or for a
/// missing value.
std::string problemText(const ProblemDraft& draft, const std::string& folder);

/// "width", "height" and so on, for a type such as image2d_t.
std::vector<std::string> imageSizeKeys(const std::string& type);

} // namespace ndtune
