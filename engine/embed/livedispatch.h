#pragma once

#include "engine/embed/clcalls.h"
#include "engine/opencl/deviceinfo.h"

namespace ndtune::embed {

/// The application's real launch. A slice that cannot take the row's size is launched with the hint.
class LiveDispatch final : public Tuner::Dispatch {
public:
    LiveDispatch(cl_command_queue queue, const Setting& setting, const Tuner::Local& hint, bool takesWbsm)
        : m_queue(queue), m_setting(setting), m_hint(hint), m_takesWbsm(takesWbsm)
    {
    }

    /// The row failed on the first slice.
    bool rowFailed() const { return m_rowFailed; }
    /// The callback has built on the row's size, so only a new call can change it.
    bool needsAnotherCall() const { return m_rowFailed && m_sizeWasAsked; }

    cl_command_queue queue() const override { return m_queue; }
    bool isTrial() const override { return false; }
    void writes(const Tuner::Output&) override {}

    Tuner::Local local() override
    {
        m_sizeWasAsked = true;
        return m_setting.local;
    }

    cl_int enqueue(cl_kernel kernel, const Tuner::Range& global, const Tuner::Range& offset,
                   const std::vector<cl_event>& waitList, cl_event* event) override
    {
        if (needsAnotherCall())
            return CL_INVALID_WORK_GROUP_SIZE;
        // It stays set on the kernel, so 0 must be set too.
        if (m_takesWbsm)
            setBatchSizeModifier(kernel, m_setting.wbsm);
        const Slice slice{kernel, global, offset, waitList, event};
        const bool first = m_slices++ == 0;
        const Tuner::Local& local = m_setting.local;
        if (local == m_hint)
            return enqueueSlice(m_queue, slice, local);

        const bool fits = local[0] <= global.size[0] && local[1] <= global.size[1] && local[2] <= global.size[2];
        const cl_int status = fits ? enqueueSlice(m_queue, slice, local) : CL_INVALID_WORK_GROUP_SIZE;
        if (status != CL_INVALID_WORK_GROUP_SIZE && status != CL_INVALID_WORK_ITEM_SIZE &&
            status != CL_OUT_OF_RESOURCES)
            return status;
        m_rowFailed = m_rowFailed || first;
        return m_sizeWasAsked ? status : enqueueSlice(m_queue, slice, m_hint);
    }

private:
    cl_command_queue m_queue;
    Setting m_setting;
    Tuner::Local m_hint;
    bool m_takesWbsm;
    std::size_t m_slices = 0;
    bool m_sizeWasAsked = false;
    bool m_rowFailed = false;
};

} // namespace ndtune::embed
