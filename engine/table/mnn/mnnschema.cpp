#include "engine/table/mnn/mnnschema.h"

namespace ndtune::mnn {

namespace {

using M = Member;
using T = SlotSchema::Type;

constexpr SlotSchema needed(Member member, T type)
{
    return {member, type, nullptr, true};
}

constexpr SlotSchema tensorSlots[] = {{M::Shape, T::Numbers}};
constexpr TableSchema tensorTable{"a tensor", tensorSlots};
constexpr SlotSchema operatorSlots[] = {{M::Name, T::Text},
                                        {M::Number, T::Number},
                                        {M::Inputs, T::Tables, &tensorTable},
                                        {M::Outputs, T::Tables, &tensorTable}};
constexpr TableSchema operatorTable{"an operator", operatorSlots};
constexpr SlotSchema presetSlots[] = {{M::Name, T::Text}, {M::Number, T::Number}};
constexpr TableSchema presetTable{"a preset", presetSlots};

// Release 3.2.1 added the last slots of these three.
constexpr SlotSchema binarySlots[] = {
    {M::Code, T::Bytes}, needed(M::Program, T::Text), {M::Kernel, T::Text}, {M::Options, T::Text}, {M::Md5, T::Text}};
constexpr SlotSchema tuningSlots[] = {needed(M::Name, T::Text),
                                      needed(M::GlobalSize, T::Numbers),
                                      needed(M::LocalSize, T::Numbers),
                                      {M::Microseconds, T::Number},
                                      {M::Program, T::Text},
                                      {M::Md5, T::Text}};
constexpr SlotSchema gemmSlots[] = {
    needed(M::GemmShape, T::Numbers), needed(M::GemmParameters, T::Numbers), {M::Md5, T::Text}};
constexpr TableSchema binaryTable{"a binary", binarySlots};
constexpr TableSchema tuningTable{"a tuning", tuningSlots};
constexpr TableSchema gemmTable{"a GEMM row", gemmSlots};
constexpr TableSchema oldBinaryTable{"a binary", {binarySlots, 4}};
constexpr TableSchema oldTuningTable{"a tuning", {tuningSlots, 4}};
constexpr TableSchema oldGemmTable{"a GEMM row", {gemmSlots, 2}};

constexpr SlotSchema backendSlots[] = {needed(M::Device, T::Text),
                                       {M::Binaries, T::Tables, &binaryTable},
                                       {M::Tunings, T::Tables, &tuningTable},
                                       {M::Gemms, T::Tables, &gemmTable},
                                       {M::Driver, T::Text}};
constexpr TableSchema backendTable{"a back end", backendSlots};
constexpr SlotSchema rootSlots[] = {{M::Backends, T::Tables, &backendTable}, {M::Operators, T::Tables, &operatorTable}};
constexpr TableSchema rootTable{"the root", rootSlots};

constexpr SlotSchema versionedBackendSlots[] = {needed(M::MnnVersion, T::Text),
                                                needed(M::Device, T::Text),
                                                {M::Binaries, T::Tables, &oldBinaryTable},
                                                {M::Tunings, T::Tables, &oldTuningTable},
                                                {M::Gemms, T::Tables, &oldGemmTable},
                                                {M::Presets, T::Tables, &presetTable}};
constexpr TableSchema versionedBackendTable{"a back end", versionedBackendSlots};
constexpr SlotSchema versionedRootSlots[] = {{M::Backends, T::Tables, &versionedBackendTable},
                                             {M::Operators, T::Tables, &operatorTable}};
constexpr TableSchema versionedRootTable{"the root", versionedRootSlots};

constexpr SlotSchema flatRootSlots[] = {{M::Binaries, T::Tables, &oldBinaryTable},
                                        {M::Tunings, T::Tables, &oldTuningTable},
                                        {M::Operators, T::Tables, &operatorTable},
                                        {M::Gemms, T::Tables, &oldGemmTable},
                                        {M::Presets, T::Tables, &presetTable}};
constexpr TableSchema flatRootTable{"the root", flatRootSlots};

constexpr CacheSchema schemas[] = {
    {"MNN 3.2.1 and later", &rootTable, true, true},
    {"MNN 3.1.3 to 3.2.0", &versionedRootTable, true, false},
    {"MNN 3.1.2 and older", &flatRootTable, false, false},
};

} // namespace

std::span<const CacheSchema> cacheSchemas()
{
    return schemas;
}

} // namespace ndtune::mnn
