#pragma once

#include "engine/opencl/deviceharness.h"
#include "engine/opencl/leadin.h"
#include "engine/opencl/memory.h"
#include "engine/opencl/signature.h"

#include <optional>

namespace ndtune {

/// What a pipeline's stages share.
struct Workspace {
    const Context& context;
    ProgramCache& programs;
    Monitor& monitor;
    const Problem& problem;
    std::vector<std::unique_ptr<Memory>> memory; ///< null where the parameters leave one out
    std::vector<cl::Sampler> samplers;

    /// The memory that holds the content of a view.
    std::size_t rootOf(std::size_t index) const { return problem.memory[index].parent.value_or(index); }
};

/// The program that a stage needs on a device.
Build buildOf(const Problem& problem, const StageSpec& stage, const Variables& variables, const DeviceInfo& device);

/// A stage built for one choice of parameters, with its arguments set.
class Stage {
public:
    Stage(Workspace& workspace, std::size_t index, Variables variables);

    const StageFacts& facts() const { return m_facts; }
    StageFacts factsWithResources() const;
    /// The memory that it is given, views resolved, and the part of that which it may write.
    const std::vector<std::size_t>& uses() const { return m_uses; }
    const std::vector<std::size_t>& writes() const { return m_writes; }
    const std::vector<std::string>& argumentNames() const { return m_argumentNames; }

    struct Timing {
        StageReport report; ///< of all that was launched
        double firstMs = 0;
        std::uint64_t workItems = 0;
        std::string whyUntimed; ///< where the driver's times cannot be true

        /// The command's time; 0 where it sets `whyUntimed`.
        double read(const cl::Event& event);
    };
    /// Launches the first slice once, or with `whole` every slice and repeat. Throws Error for an illegal size.
    Timing run(const Size3& lws, int wbsm, bool whole);

private:
    struct Argument {
        const ArgumentSpec* spec;
        ElementType type;
    };

    void createKernel(const Build& build);
    void bind(const Build& build);
    void note(std::size_t memory, bool readOnly);
    void set(cl_uint position, const Size3& lws);
    LaunchRules rules() const;
    void checkSize(const Size3& lws) const;
    std::string likelyCause(const Size3& lws) const;
    cl::Event enqueueAndWait(const Size3& gws, const Size3& lws);
    double launch(const Size3& lws, Timing& timing);

    Workspace& m_workspace;
    std::size_t m_index;
    const StageSpec& m_spec;
    Variables m_variables;
    cl::Kernel m_kernel;
    std::optional<LeadIn> m_leadIn; ///< made after the kernel, as part of the build
    StageFacts m_facts;
    std::vector<Argument> m_arguments;
    std::vector<std::string> m_argumentNames;
    std::vector<cl_uint> m_varying; ///< the arguments that follow the local size or the slice
    std::vector<std::size_t> m_uses;
    std::vector<std::size_t> m_writes;
    std::vector<std::size_t> m_copiedViews;
    std::vector<std::size_t> m_writtenViews; ///< of the copied ones
    std::vector<const Memory*> m_constants;
    int m_wbsm = 0;
};

} // namespace ndtune
