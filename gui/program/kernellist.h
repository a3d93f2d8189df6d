#pragma once

#include "engine/program/optimizereport.h"

#include <QTreeWidget>

#include <vector>

namespace ndtune {

/// A program's kernels by their share of its device time, with bars for the times before and after.
class ProgramKernelList : public QTreeWidget {
public:
    enum Column { Name, Share, Bars, Before, After, Gain, Outcome, Detail };

    ProgramKernelList();

    /// Keeps the selection and the scroll position.
    void setKernels(const std::vector<KernelReport>& kernels);
};

} // namespace ndtune
