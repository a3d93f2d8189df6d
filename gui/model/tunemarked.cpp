#include "gui/model/tunemarked.h"

namespace ndtune {

void tuneMarked(const Selection& selection, Tuning& tuning)
{
    const RunPointer& run = selection.run();
    for (const auto& [target, stages] : selection.marked()) {
        SearchOrder order{.stages = stages};
        if (target == selection.target() && run && run->index().hasChosenBaseline() &&
            (stages.size() == 1 || target->stages().size() == 1))
            order.baseline = run->index().baseline();
        tuning.tune(target, order);
    }
}

} // namespace ndtune
