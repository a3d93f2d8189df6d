#pragma once

#include "engine/data/randomfill.h"
#include "engine/problem/plan.h"

#include <optional>
#include <string>
#include <utility>

namespace ndtune {

// What a buffer or an image holds at the start. Faults throw InputError.

RandomFill randomFill(const MemorySpec& memory, const MemoryPlan& plan);

/// The listed values, which the content repeats.
std::string listedBytes(const MemorySpec& memory, const MemoryPlan& plan);

/// One scalar's bytes, where the whole content repeats them.
std::optional<std::string> uniformContent(const MemorySpec& memory, const MemoryPlan& plan);

/// The same memory always gets the same content, and a longer one starts as a shorter one does.
std::string initialContent(const MemorySpec& memory, const MemoryPlan& plan);

/// Refuses a raw file that is not exactly as long as the memory. Other files pass.
void checkRawLength(const InputFile& file, const MemorySpec& memory, const MemoryPlan& plan);

/// A picture, .npy or raw file as the memory's bytes.
std::string fileContent(const InputFile& file, const MemorySpec& memory, const MemoryPlan& plan);

/// The width and height of a picture file, or of a NumPy array that is shaped like one.
std::optional<std::pair<std::uint64_t, std::uint64_t>> pictureShapeOf(const InputFile& file);

} // namespace ndtune
