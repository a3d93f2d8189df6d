// Stands in for libFuzzer: gives a target each file of a folder, and each start of it that ends a line or is short.

#include "tests/fuzz/target.h"

#include <filesystem>

int main(int argc, char** argv)
{
    using namespace ndtune;
    fuzz::require(argc == 2, "the one argument is a folder of inputs");
    int inputs = 0;
    for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
        const std::string bytes = readFile(entry.path(), 1 << 20);
        std::puts(entry.path().c_str());
        // A seed that the reader refuses would leave the fuzzer at its door, so the error ends the test.
        if (!entry.path().filename().string().starts_with("bad"))
            fuzz::read(bytes);
        for (std::size_t size = 0; size <= bytes.size(); ++size) {
            try {
                if (size < 200 || size == bytes.size() || bytes[size] == '\n')
                    fuzz::read(bytes.substr(0, size));
            } catch (const InputError&) {
            }
        }
        ++inputs;
    }
    return inputs > 0 ? 0 : 1;
}
