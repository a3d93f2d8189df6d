#include "gui/shell/entry.h"

#include "engine/qt/qtext.h"

namespace ndtune {

QString machineText(const QString& machine)
{
    return machine.isEmpty() ? "this machine" : machine;
}

QStringList Entry::stages() const
{
    QStringList names;
    for (const RunPointer& planned : plans)
        names << planned->stage;
    // Without a plan, the problem's own list keeps the stages that no run has covered yet.
    if (plans.empty() && state && (runs.empty() || (kind == Kind::Target && isProblem()))) {
        for (const auto& stage : state->summary.stages) {
            const auto covering = std::ranges::find_if(
                runs, [&](const RunPointer& run) { return std::ranges::count(run->info().stages, stage.name) > 0; });
            if (stage.tunable)
                names << (covering == runs.end() ? toQt(stage.name) : (*covering)->stage);
        }
    }
    for (const RunPointer& run : runs)
        names << run->stage;
    names.removeDuplicates();
    return names;
}

RunPointer Entry::latest(const QString& stage, bool currentSettings) const
{
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
        const TargetRequest& made = (*run)->info().target;
        const RunPointer planned = plan(stage);
        const bool same = made.settings == request.settings && made.inputs == request.inputs &&
                          !isFromElsewhere(**run) &&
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
