#pragma once

#include "engine/analysis/trace.h"
#include "engine/draft/draftbuilder.h"

namespace ndtune {

/// A draft, and what a few groups of its launch did under the analyser.
struct DraftTrial {
    /// Throws Stopped.
    DraftTrial(DraftBuilder::Built tried, const std::stop_token& stop);

    DraftBuilder::Built built;
    Trace trace;

    /// The share of its output that the launch writes, from 0 to 1.
    double coverage() const;
    /// The share of the buffers and images that the source reads which the launch reads too.
    double inputShare() const;
    bool isSound() const;
    /// Greater for a draft that is nearer to sound.
    double merit() const;
    /// What is wrong and what to edit, in sentences.
    std::vector<std::string> warnings() const;

    /// Null for an argument that is no buffer or image.
    const BufferUse* useOf(std::size_t argument) const;
};

} // namespace ndtune
