#include "gui/model/kernelarguments.h"

#include <utility>

namespace ndtune {

KernelArguments::KernelArguments(Jobs& jobs, Selection& selection, Devices& devices)
    : m_jobs(jobs), m_selection(selection), m_devices(devices)
{
    connect(&selection, &Selection::changed, this, &KernelArguments::follow);
    // The device's extensions decide how the source reads.
    connect(&devices, &Devices::changed, this, [this] {
        m_problem = nullptr;
        follow();
    });
}

void KernelArguments::follow()
{
    const TargetPointer& target = m_selection.target();
    const std::shared_ptr<const Problem> problem = target ? target->request().problem : nullptr;
    if (std::exchange(m_problem, problem) == problem)
        return;
    const auto take = [this](std::vector<CapturedArgument> arguments) {
        const bool hadAny = !std::exchange(m_all, std::move(arguments)).empty();
        if (hadAny || !m_all.empty())
            emit changed();
    };
    m_job = {};
    take({});
    if (!problem || problem->stages.size() != 1)
        return;
    m_job = m_jobs.run(Worker::Analysis,
                       [problem, device = m_devices.chosen().value_or(DeviceInfo())](const std::stop_token& stop) {
                           return capturedArguments(*problem, 0, device, stop);
                       },
                       take, {});
}

} // namespace ndtune
