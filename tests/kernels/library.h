#pragma once

#include "engine/session/session.h"
#include "tests/kernels/plane.h"
#include "tests/support/scratch.h"

#include <map>
#include <string>
#include <vector>

namespace ndtune::test {

using Settings = std::map<std::string, std::string>;
/// Each variant's name and values.
using Choices = std::map<std::string, std::vector<std::string>>;

/// Every build costs a second, so this gives the fewest settings that use each value once: the first values together,
/// then the second, and so on. With NDTUNE_ALL_VARIANTS in the environment it gives every combination.
std::vector<Settings> cover(const Choices& choices);

/// Shapes that take the aligned path, then 1x1, primes, and single rows and columns.
std::vector<Shape> testShapes();

Settings withShape(Settings settings, Shape shape);

/// "border=zero height=1 width=8", for a failure's trace.
std::string toString(const Settings& settings);

bool hasOclgrind();
/// The environment that puts a runner on Oclgrind, with race detection.
std::vector<std::string> underOclgrind();

/// Runs kernels as an application would, through one runner.
class Library : private RunObserver {
public:
    struct Outputs {
        PipelinePass pass;
        std::map<std::string, std::vector<double>> buffers;

        const std::vector<double>& operator[](const std::string& name) const { return buffers.at(name); }
    };

    /// `environment` holds NAME=VALUE entries for the runner.
    explicit Library(const std::vector<std::string>& environment = {});

    /// `inputs` gives buffers their raw bytes.
    Outputs run(const std::string& id, const Settings& settings, const std::map<std::string, std::string>& inputs,
                const std::vector<std::string>& outputs, const Table* table = nullptr);

    /// Runs a kernel whose `src` is a picture of bytes.
    Outputs runOn(const std::string& id, const Settings& settings, const Plane& src,
                  const std::vector<std::string>& outputs);

    Session& session() { return m_session; }
    /// What the runner has printed or the engine has remarked since the last call.
    std::string takeNotes();

private:
    void noted(Severity severity, const std::string& text) override;

    Scratch m_files;
    std::string m_notes;
    Session m_session;
};

} // namespace ndtune::test
