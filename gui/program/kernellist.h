#pragma once

#include "engine/program/optimizereport.h"

#include <QTreeWidget>

#include <vector>

namespace ndtune {

/// A program's kernels by their share of its device time, with bars for the times before and after.
class ProgramKernelList : public QTreeWidget {
public:
    enum Column { Name, Launches, Share, Bars, Before, After, Gain, Outcome, Detail };

    ProgramKernelList();

    /// Keeps the selection and the scroll position. `tuned` names the kernel that is being tuned now, if any.
    void setKernels(const std::vector<KernelReport>& kernels, const std::string& tuned);
};

} // namespace ndtune
