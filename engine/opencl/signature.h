#pragma once

#include "engine/opencl/programcache.h"

namespace ndtune {

/// One of a kernel's arguments, as it is declared.
struct Formal {
    enum class Kind { Unknown, Buffer, Local, Image, Sampler, Value };

    Kind kind = Kind::Unknown; ///< where the driver does not tell, as for a binary
    std::string name;
    std::string typeName; ///< a pointer's is what it points to
    bool readOnly = false;
    bool constant = false; ///< it points into constant memory
};

std::vector<Formal> signatureOf(const cl::Kernel& kernel);

/// Throws InputError where the argument cannot be what the kernel declares.
void checkArgument(const Formal& formal, std::size_t position, const ArgumentSpec& argument, const MemorySpec* memory,
                   const ElementType& memoryType);

/// The type of a number that is passed by value. A typedef is resolved by asking the compiler.
ElementType valueTypeOf(const Formal& formal, const ArgumentSpec& argument, const Build& build, const Context& context,
                        ProgramCache& programs);

/// The argument's numbers as that type's bytes. Throws InputError for one that does not fit.
std::string valueBytes(const ArgumentSpec& argument, const ElementType& type, const Variables& variables);

} // namespace ndtune
