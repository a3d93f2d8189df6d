#include "engine/cli/explainreport.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

using TextRows = std::vector<std::vector<std::string>>;

std::string roughNumber(double value)
{
    return value >= 100 ? formatText("{:.0f}", value) : formatText("{:g}", std::round(value * 10) / 10);
}

std::string figureText(const Figure& figure, const Explanation& explanation)
{
    if (figure.unit == "ms")
        return formatMilliseconds(figure.value);
    std::string text =
        figure.value < 1 && figure.unit.empty() ? formatText("{:.2g}", figure.value) : roughNumber(figure.value);
    text += figure.unit.empty() || figure.unit == "%" || figure.unit == "x" ? figure.unit : " " + figure.unit;
    if (figure.name == "occupancy" && explanation.shape.occupancy < 1) {
        std::string limit = toString(explanation.shape.limit);
        std::ranges::replace(limit, '_', ' ');
        text += " (" + limit + ")";
    }
    return text;
}

std::string headingOf(const ExplainedKernel::Size& size)
{
    const Explanation& explanation = size.explanation;
    const std::string role = std::array{"baseline ", "winner ", ""}.at(static_cast<std::size_t>(size.role));
    return role + (explanation.lws == driverChoice ? "~" : "") + toString(explanation.shape.lws);
}

void printFindings(const ExplainedKernel::Size& size)
{
    const Explanation& explanation = size.explanation;
    printLine("\n" + headingOf(size) + (size.parameters.empty() ? "" : " " + toString(size.parameters)));
    for (const Hazard& hazard : explanation.hazards)
        printLine("  hazard: " + toString(hazard));
    for (std::size_t rank = 0; rank < explanation.findings.size(); ++rank) {
        const KernelFinding& finding = explanation.findings[rank];
        printLine(formatText("  {}. {}{}", rank + 1, finding.text,
                             finding.gain >= 1.05 ? formatText(" (Model: up to {:.1f}x.)", finding.gain) : ""));
        if (!finding.rewrite.empty())
            printLine("     The rewrite " + finding.rewrite + " does that: see ndtune rewrite --with.");
    }
    if (size.unexplained)
        printLine("  " + size.unexplained->text);
    if (!explanation.limitation.empty())
        printLine((explanation.isTraced ? "  Traced in part: " : "  Not traced: ") + explanation.limitation + ".");
    if (!size.whyNotTimed.empty())
        printLine("  Not timed: " + size.whyNotTimed + ".");
}

void printFigures(const ExplainedKernel& kernel)
{
    TextRows rows{{""}};
    for (std::size_t column = 1; column <= kernel.sizes.size(); ++column) {
        const Explanation& explanation = kernel.sizes[column - 1].explanation;
        rows[0].push_back(headingOf(kernel.sizes[column - 1]));
        auto next = rows.begin() + 1;
        for (const Figure& figure : explanation.figures()) {
            const std::string label = figure.label + (figure.modelled ? " *" : "");
            auto row = std::ranges::find(rows, label, [](const auto& cells) { return cells[0]; });
            row = row != rows.end() ? row : rows.insert(next, {label});
            row->resize(column);
            row->push_back(figureText(figure, explanation));
            next = row + 1;
        }
    }
    printLine("");
    printColumns(rows);
}

void printAccesses(const ExplainedKernel::Size& size)
{
    const bool isCpu = size.explanation.device.isCpu();
    TextRows rows{{"line", "access", "times", "step", isCpu ? "cache lines" : "sectors", "used", "reuse",
                   isCpu || size.explanation.shape.localBytes == 0 ? "" : "bank ways"}};
    for (const ExplainedAccess& access : size.explanation.accesses) {
        const bool isCounted = access.sectorsPerRequest > 0 && access.space != MemorySpace::Private;
        const bool hasSectors =
            isCounted && (access.space == MemorySpace::Global || access.space == MemorySpace::Constant);
        const bool hasBanks = isCounted && access.space == MemorySpace::Local && !isCpu;
        rows.push_back(
            {std::to_string(access.place.line),
             formatText("{} {}{}", std::array{"load", "store", "atomic"}.at(static_cast<std::size_t>(access.kind)),
                        access.space == MemorySpace::Global ? "" : toString(access.space) + " ", access.buffer),
             access.perItem < 1 ? formatText("{:.2g}", access.perItem) : roughNumber(access.perItem),
             access.step ? formatText("{} B", *access.step) : "",
             hasSectors ? roughNumber(access.sectorsPerRequest) : "",
             hasSectors ? formatText("{:.0f}%", 100 * access.usedShare) : "",
             isCounted ? roughNumber(access.reuse) + "x" : "", hasBanks ? roughNumber(access.bankWays) : ""});
    }
    if (rows.size() == 1)
        return;
    printLine("\nAccesses at " + headingOf(size) + " *");
    printColumns(rows);
}

void printNotes(const ExplainedKernel& kernel)
{
    const Explanation& first = kernel.sizes.front().explanation;
    const DeviceModel& device = first.device;
    printLine("");
    printLine(device.isCpu() ? formatText("* Modelled for vectors of {} lanes and cache lines of {} bytes.",
                                          device.warp.lanes, device.warp.sectorBytes)
                             : formatText("* Modelled for {}warps of {} lanes, sectors of {} bytes and {} banks.",
                                          device.kind == DeviceModel::Kind::GenericGpu ? "a generic GPU with " : "",
                                          device.warp.lanes, device.warp.sectorBytes, WarpShape::banks));
    if (std::ranges::any_of(kernel.sizes, [](const auto& size) { return size.explanation.lws == driverChoice; }))
        printLine("~ The driver chooses the size and does not tell it, so this one is assumed.");
    if (const Roofline& roofline = first.roofline; roofline.peakGflops > 0)
        printLine(formatText("It moves {} and does {} MFLOP. This device copies that much at {} GB/s, and computes {} "
                             "GFLOP/s.",
                             formatBytes(static_cast<unsigned long long>(roofline.bytes)),
                             roughNumber(roofline.flops / 1e6), roughNumber(roofline.copyGbPerSecond),
                             roughNumber(roofline.peakGflops)));
}

} // namespace

void printFirstFinding(const Result& result)
{
    if (result.explanations.empty() || result.explanations.front().findings.empty())
        return;
    printLine((result.verdict == Verdict::Faster ? "  at the baseline: " : "  why: ") +
              result.explanations.front().findings.front().text);
    for (const ExplainedSize::Finding& finding : result.explanations.back().findings) {
        if (finding.kind == toString(FindingKind::Unexplained))
            printLine("  " + finding.text);
    }
}

void printExplanation(const ExplainedKernel& kernel)
{
    printLine(formatText("{}: kernel {}, global size {}{}", kernel.key, kernel.kernel,
                         toString(kernel.sizes.front().explanation.shape.gws),
                         kernel.dependsOnGroup == true ? "; its result can depend on the local size" : ""));
    std::ranges::for_each(kernel.sizes, printFindings);
    printFigures(kernel);
    std::ranges::for_each(kernel.sizes, printAccesses);
    printNotes(kernel);
}

} // namespace ndtune
