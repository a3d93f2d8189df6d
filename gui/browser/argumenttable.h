#pragma once

#include "engine/draft/problemdraft.h"

#include <QTableWidget>

#include <vector>

namespace ndtune {

/// A draft's arguments, with where each value comes from, for the user to correct.
class ArgumentTable : public QTableWidget {
public:
    ArgumentTable();

    void setArguments(std::vector<ProblemDraft::Argument> arguments);
    /// With the user's edits. What was edited is no longer a guess.
    std::vector<ProblemDraft::Argument> arguments();

private:
    std::vector<ProblemDraft::Argument> m_arguments;
};

} // namespace ndtune
