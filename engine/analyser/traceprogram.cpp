#include "engine/analyser/traceprogram.h"

#include "engine/analyser/tracebuiltins.h"
#include "engine/analyser/tracehalves.h"
#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <optional>

/// Takes the place of Oclgrind's own, which also cuts the store of a newly built vector into one for each lane. Only an
/// assignment to some lanes, which Clang writes as a load and a store of them all, must be cut.
void oclgrind::Program::removeLValueLoads()
{
    using namespace ndtune;
    auto* module = reinterpret_cast<LLVMModuleRef>(m_module.get());
    std::vector<LLVMValueRef> stores;
    for (LLVMValueRef function : irList(LLVMGetFirstFunction(module), LLVMGetNextFunction)) {
        for (LLVMValueRef store : irInstructions(function)) {
            LLVMValueRef value = LLVMIsAStoreInst(store) != nullptr ? LLVMGetOperand(store, 0) : nullptr;
            if (LLVMIsAInsertElementInst(value) == nullptr && LLVMIsAShuffleVectorInst(value) == nullptr)
                continue;
            LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(value, 0));
            LLVMValueRef pointer = LLVMGetOperand(store, 1);
            if (load != nullptr && LLVMGetOperand(load, 0) == pointer &&
                LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) != AddrSpacePrivate)
                stores.push_back(store);
        }
    }
    for (LLVMValueRef store : stores)
        scalarizeAggregateStore(reinterpret_cast<llvm::StoreInst*>(store));
}

namespace ndtune {

namespace {

/// The macros of the options as lines of source, which need no quoting. No other option changes what a kernel touches.
std::string macroLines(const std::vector<std::string>& options)
{
    std::string lines;
    for (std::size_t index = 0; index < options.size(); ++index) {
        const bool defines = options[index].starts_with("-D");
        if (options[index] == "-cl-fast-relaxed-math")
            lines += "#define __FAST_RELAXED_MATH__ 1\n";
        if (!defines && !options[index].starts_with("-U"))
            continue;
        const bool isApart = options[index].size() == 2 && index + 1 < options.size();
        const std::string macro = isApart ? options[++index] : options[index].substr(2);
        const std::size_t equals = macro.find('=');
        lines += !defines ? formatText("#undef {}\n", macro)
                          : formatText("#define {} {}\n", macro.substr(0, equals),
                                       equals == std::string::npos ? "1" : macro.substr(equals + 1));
    }
    return lines + "#line 1\n";
}

std::string bitcodeOf(const oclgrind::Context& context, const std::string& source, const std::string& language)
{
    oclgrind::Program program(&context, source);
    const std::string options = "-O0 -disable-O0-optnone -debug-info-kind=line-tables-only -w " + language;
    if (!program.build(oclgrind::Program::BUILD, options.c_str())) {
        // The log's places ignore #line, so only the first error's words are of use.
        constexpr std::string_view mark = "error: ";
        const std::string& log = program.getBuildLog();
        const std::size_t start = log.find(mark) == std::string::npos ? 0 : log.find(mark) + mark.size();
        throw Error("Oclgrind cannot compile it: " + printable(log.substr(start, log.find('\n', start) - start)));
    }
    std::string bitcode(program.getBinarySize(), '\0');
    program.getBinary(reinterpret_cast<unsigned char*>(bitcode.data()));
    return bitcode;
}

void runPasses(LLVMModuleRef module, const char* passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, nullptr, options);
    LLVMDisposePassBuilderOptions(options);
    if (failure != nullptr)
        throw Error(formatText("LLVM cannot prepare it: {}", LLVMGetErrorMessage(failure)));
}

/// In OpenCL C they give some value, and ACL relies on that. LLVM would take the code to be unreachable.
void defineDivisionsByZero(LLVMValueRef kernel)
{
    for (LLVMValueRef instruction : irInstructions(kernel)) {
        const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode != LLVMUDiv && opcode != LLVMSDiv && opcode != LLVMURem && opcode != LLVMSRem)
            continue;
        LLVMValueRef divisor = LLVMGetOperand(instruction, 1);
        while (LLVMIsACastInst(divisor) != nullptr)
            divisor = LLVMGetOperand(divisor, 0);
        if (LLVMIsNull(divisor) != 0)
            LLVMReplaceAllUsesWith(instruction, LLVMConstNull(LLVMTypeOf(instruction)));
    }
}

void inlineInto(LLVMModuleRef module, LLVMValueRef kernel)
{
    const auto kindOf = [](std::string_view name) { return LLVMGetEnumAttributeKindForName(name.data(), name.size()); };
    const auto whole = static_cast<LLVMAttributeIndex>(LLVMAttributeFunctionIndex);
    LLVMAttributeRef always = LLVMCreateEnumAttribute(LLVMGetModuleContext(module), kindOf("alwaysinline"), 0);
    for (LLVMValueRef function : irList(LLVMGetFirstFunction(module), LLVMGetNextFunction)) {
        if (function == kernel || LLVMIsDeclaration(function) != 0)
            continue;
        LLVMRemoveEnumAttributeAtIndex(function, whole, kindOf("noinline"));
        LLVMAddAttributeAtIndex(function, whole, always);
        LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    for (LLVMValueRef variable : irList(LLVMGetFirstGlobal(module), LLVMGetNextGlobal)) {
        if (LLVMIsDeclaration(variable) == 0)
            LLVMSetLinkage(variable, LLVMInternalLinkage);
    }
    // The request's sizes decide whether the last groups are smaller.
    constexpr std::string_view uniform = "uniform-work-group-size";
    LLVMRemoveStringAttributeAtIndex(kernel, whole, uniform.data(), uniform.size());
    runPasses(module, "globaldce,always-inline,globaldce,function(sroa)");
    defineDivisionsByZero(kernel);
    runPasses(module, "function(early-cse<memssa>,simplifycfg,loop-mssa(licm),early-cse<memssa>,adce)");
}

/// Clang writes p[i].x as a load of the whole vector, which a driver's compiler narrows.
void narrowLoads(LLVMValueRef kernel)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(kernel)));
    for (LLVMValueRef lane : irInstructions(kernel)) {
        LLVMValueRef load =
            LLVMIsAExtractElementInst(lane) != nullptr ? LLVMIsALoadInst(LLVMGetOperand(lane, 0)) : nullptr;
        if (load == nullptr || LLVMGetNextUse(LLVMGetFirstUse(load)) != nullptr ||
            LLVMIsAConstantInt(LLVMGetOperand(lane, 1)) == nullptr)
            continue;
        LLVMPositionBuilderBefore(builder, load);
        std::array indices{LLVMConstNull(LLVMTypeOf(LLVMGetOperand(lane, 1))), LLVMGetOperand(lane, 1)};
        LLVMValueRef address = LLVMBuildGEP2(builder, LLVMTypeOf(load), LLVMGetOperand(load, 0), indices.data(), 2, "");
        LLVMReplaceAllUsesWith(lane, LLVMBuildLoad2(builder, LLVMTypeOf(lane), address, ""));
        LLVMInstructionEraseFromParent(lane);
        LLVMInstructionEraseFromParent(load);
    }
    LLVMDisposeBuilder(builder);
}

void adaptToOclgrind(LLVMModuleRef module, LLVMValueRef kernel)
{
    // Oclgrind allocates only the local arrays whose names begin with the kernel's.
    for (LLVMValueRef variable : irList(LLVMGetFirstGlobal(module), LLVMGetNextGlobal)) {
        const std::string name = formatText("{}.{}", irName(kernel), irName(variable));
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == oclgrind::AddrSpaceLocal)
            LLVMSetValueName2(variable, name.data(), name.size());
    }
    for (LLVMValueRef instruction : irInstructions(kernel)) {
        const std::string_view callee = irCallee(instruction);
        if (callee.starts_with("llvm.lifetime") || callee.starts_with("llvm.experimental") || callee == "llvm.assume")
            LLVMInstructionEraseFromParent(instruction);
        else if (!callee.empty() && !isTraceableBuiltin(callee))
            throw Error(formatText("it calls {}, which Oclgrind cannot run", inQuotes(callee)));
        else if (LLVMIsAAddrSpaceCastInst(instruction) != nullptr)
            throw Error("it uses generic pointers, which Oclgrind cannot follow");
        // Oclgrind would spend its time on a message for each access that is not aligned.
        else if (LLVMIsALoadInst(instruction) != nullptr || LLVMIsAStoreInst(instruction) != nullptr)
            LLVMSetAlignment(instruction, 1);
    }
}

TracedProgram buildAs(const oclgrind::Context& context, const std::string& source, const std::string& name,
                      const std::string& language)
{
    const std::string bitcode = bitcodeOf(context, source, language);
    using Buffer = std::unique_ptr<LLVMOpaqueMemoryBuffer, decltype(&LLVMDisposeMemoryBuffer)>;
    const Buffer input(LLVMCreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "", 0),
                       LLVMDisposeMemoryBuffer);
    // The module goes with its context.
    const std::unique_ptr<LLVMOpaqueContext, decltype(&LLVMContextDispose)> scratch(LLVMContextCreate(),
                                                                                    LLVMContextDispose);
    LLVMModuleRef module = nullptr;
    LLVMValueRef kernel = LLVMParseBitcodeInContext2(scratch.get(), input.get(), &module) == 0
                              ? LLVMGetNamedFunction(module, name.c_str())
                              : nullptr;
    if (kernel == nullptr || LLVMIsDeclaration(kernel) != 0)
        throw Error(formatText("Oclgrind finds no kernel {}", inQuotes(name)));
    inlineInto(module, kernel);
    narrowLoads(kernel);
    computeHalvesAsFloats(kernel);
    adaptToOclgrind(module, kernel);

    const Buffer output(LLVMWriteBitcodeToMemoryBuffer(module), LLVMDisposeMemoryBuffer);
    TracedProgram built;
    built.program.reset(oclgrind::Program::createFromBitcode(
        &context, reinterpret_cast<const unsigned char*>(LLVMGetBufferStart(output.get())),
        LLVMGetBufferSize(output.get())));
    built.kernel.reset(built.program ? built.program->createKernel(name) : nullptr);
    if (!built.kernel)
        throw Error("it uses a type or a constant that Oclgrind cannot run");
    return built;
}

} // namespace

std::string_view irCallee(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction) == nullptr)
        return {};
    const std::string_view name = irName(LLVMGetCalledValue(instruction));
    if (!name.starts_with("_Z"))
        return name.empty() ? "inline assembly" : name;
    std::size_t length = 0;
    const char* start = std::from_chars(name.data() + 2, name.data() + name.size(), length).ptr;
    return name.substr(static_cast<std::size_t>(start - name.data()), length);
}

TracedProgram buildForTracing(const oclgrind::Context& context, const TracedLaunch& launch)
{
    const std::vector<std::string> options = splitShellWords(launch.options);
    const std::string source = macroLines(options) + *launch.source;
    const auto isNewer = [](const std::string& option) { return option.starts_with("-cl-std=CL") && option[10] > '1'; };
    // From OpenCL C 2.0 on even vload takes a generic pointer. Most kernels also compile as 1.2, which has none.
    const bool newer = std::ranges::any_of(options, isNewer);
    std::vector<std::pair<bool, bool>> attempts{{newer, launch.usesHalves}, {!newer, launch.usesHalves}};
    // NVIDIA's compiler takes halves, though its devices do not list the extension.
    if (!launch.usesHalves && source.find("cl_khr_fp16") != std::string::npos)
        attempts.emplace_back(false, true);
    std::optional<Error> first;
    for (const auto& [isSecondVersion, hasHalves] : attempts) {
        // Oclgrind's precompiled header lacks the functions for halves.
        ::setenv("OCLGRIND_DISABLE_PCH", hasHalves ? "1" : "0", 1);
        const std::string language = isSecondVersion ? "-cl-std=CL2.0" : "-cl-std=CL1.2";
        try {
            return buildAs(context, source, launch.kernel, language + (hasHalves ? " -cl-ext=+cl_khr_fp16" : ""));
        } catch (const Error& error) {
            first = first.value_or(error);
        }
    }
    throw Error(first.value());
}

} // namespace ndtune
