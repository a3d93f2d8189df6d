#include "gui/shell/entry.h"

#include "engine/qt/qtext.h"

namespace ndtune {

QStringList Entry::stages() const
{
    QStringList names;
    for (const auto* list : {&plans, &runs}) {
        for (const RunPointer& run : *list)
            names << run->stage;
    }
    if (names.isEmpty() && state) {
        for (const auto& stage : state->summary.stages) {
            if (stage.tunable)
                names << toQt(stage.name);
        }
    }
    names.removeDuplicates();
    return names;
}

RunPointer Entry::latest(const QString& stage, bool currentSettings) const
{
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
        const TargetRequest& made = (*run)->info().target;
        const RunPointer planned = plan(stage);
        const bool same = made.settings == request.settings && made.inputs == request.inputs &&
                          (!planned || planned->info().device.name == (*run)->info().device.name);
        if ((*run)->stage == stage && (!currentSettings || kind != Kind::Target || same))
            return *run;
    }
    return nullptr;
}

RunPointer Entry::plan(const QString& stage) const
{
    for (const RunPointer& planned : plans) {
        if (planned->stage == stage)
            return planned;
    }
    return nullptr;
}

std::string Entry::pictureBuffer() const
{
    if (state) {
        for (const auto& buffer : state->summary.buffers) {
            if (buffer.takesPicture)
                return buffer.name;
        }
    }
    return {};
}

} // namespace ndtune
