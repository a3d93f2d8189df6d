#pragma once

#include "engine/base/device.h"
#include "engine/data/elementtype.h"
#include "engine/expression/expression.h"
#include "engine/problem/filestore.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

struct Parameter {
    std::string name;
    std::vector<Value> values; ///< to search, the baseline first; one where it is pinned
    std::vector<Value> listed; ///< as the file has them
    bool pinned = false;

    /// A listed value, or any number of their kind. Throws InputError.
    Value read(const std::string& text) const;
};

struct Variant {
    std::string name;
    std::vector<Value> choices;
};

struct Define {
    std::string name;
    Expression value;
};

struct InputFile {
    std::string path;
    FileStore::File content;

    explicit operator bool() const { return content.bytes != nullptr; }
};

/// A buffer or an image, as written.
struct MemorySpec {
    enum class Fill { Values, Random, Scene, File, Formula };
    /// How the partial results of the groups are combined before they are compared.
    enum class Reduction { None, Sum, Min, Max };

    std::string name;
    Place place;
    Expression when;
    bool isImage = false;

    TextTemplate type; ///< an element's, or an image's channel type
    std::string channels;
    Expression count, width, height, depth, layers;
    std::string layout;

    Fill fill = Fill::Values;
    std::vector<Expression> values; ///< repeated; zeros where empty
    std::vector<Expression> range;
    InputFile file;
    Expression fillFormula;
    std::string writtenFill; ///< the keys that give its content, as the file has them, whatever --input says

    bool check = true;
    bool readOnly = false;
    Expression tolerance, relativeTolerance;
    InputFile reference;
    Expression formula; ///< the right content, from the first content of the buffers that it reads
    bool freeOrder = false;
    Reduction reduction = Reduction::None;
    bool sparse = false; ///< the kernel is meant to write few of its values, or none
    Expression record;
    std::optional<std::size_t> used;

    /// The buffer that this is a sub-buffer or an image view of.
    std::optional<std::size_t> parent;
    Expression offset, rowPitch;
};

struct SamplerSpec {
    std::string name;
    bool normalized = false;
    std::string addressing;
    std::string filter;
};

struct ArgumentSpec {
    enum class Kind { Memory, Sampler, Numbers, Local, Bytes, Null };

    Kind kind = Kind::Null;
    Place place;
    Expression when;
    std::size_t index = 0;           ///< of the memory or the sampler
    std::vector<Expression> numbers; ///< a scalar, a vector's lanes, or the local bytes
    std::optional<ElementType> type;
    std::string bytes;
};

struct ProgramSpec {
    enum class Kind { Source, Binary, Il };

    Kind kind = Kind::Source;
    std::string path;
    FileStore::File content; ///< a source has its includes written out
};

struct MetricSpec {
    std::string unit;
    Expression work; ///< absent where there is no metric
};

struct StageSpec {
    std::string name;
    std::string configId;
    Place place;
    Expression when;

    ProgramSpec program;
    TextTemplate kernel;
    std::vector<TextTemplate> options;
    std::vector<Define> defines;
    Slots parameters = slots::none; ///< those that it is built with
    /// Of the program and its options, whatever values the parameters take.
    std::string sourceHash;
    /// Of its arguments and global size, and the type, count and fill of each buffer that it is given.
    std::string argumentsHash;

    std::vector<Expression> global, offset, local, defaultLocal;
    Size3 maxLocal{}; ///< zeros for no limit
    std::vector<ArgumentSpec> arguments;
    bool pad = false;
    std::optional<bool> nonUniform;
    bool tune = true;
    Expression slices;
    std::optional<std::size_t> untilZero;
    std::uint64_t maxRepeats = 0;
    MetricSpec metric;

    /// Whether its local size is there to be searched.
    bool isFree() const { return tune && local.empty(); }
    /// The slots that its launch depends on, its build apart.
    Slots launchSlots() const;
    /// The slots that its arguments of one kind depend on.
    Slots argumentSlots(ArgumentSpec::Kind kind) const;
};

struct Requirement {
    Place place;
    Expression when, that;
    std::string extension;
    TextTemplate message;
};

/// A problem file with its settings applied: loops are written out, and what a variant leaves out is gone.
struct Problem {
    static constexpr int formatVersion = 1;
    static constexpr std::size_t maxItems = 1000; ///< stages, and likewise buffers and images
    static constexpr std::uint64_t maxSlices = 100'000;

    std::string path;
    /// With `files`, all that it takes to read the same problem again.
    std::map<std::string, std::string> settings, inputs;
    FileStore files;

    std::string description;
    std::string configId;
    std::vector<std::string> sizeNames;
    std::vector<Variant> variants;
    Values sizes; ///< the sizes and variants in effect
    std::vector<Parameter> parameters;
    std::vector<Expression> constraints;
    std::vector<Requirement> requirements;
    std::optional<bool> joint;
    MetricSpec metric;

    std::vector<MemorySpec> memory;
    std::vector<SamplerSpec> samplers;
    std::vector<StageSpec> stages;

    std::optional<std::size_t> findMemory(std::string_view name) const;
    /// Throws InputError, listing the buffers, where there is none of that name.
    void requireMemory(const std::string& name) const;
    std::optional<std::size_t> findStage(std::string_view name) const;

    /// Parameters that `values` lacks are at their first value.
    Variables variables(const DeviceInfo& device, const Values& values = {}) const;
    /// The parameters among the variables.
    Values parameterValues(const Variables& variables) const;

    /// The stage that a parameter is searched with, stage by stage, and whose row holds it.
    std::size_t ownerOf(std::size_t parameter) const;

    /// Throws InputError for an unmet requirement. Without a device, those that need one are passed over.
    void checkRequirements(const DeviceInfo* device) const;
};

struct ProblemRequest {
    std::string path;
    std::map<std::string, std::string> settings;
    std::map<std::string, std::string> inputs;
};

/// Throws InputError.
Problem loadProblem(const ProblemRequest& request, FileStore files = {});

} // namespace ndtune
