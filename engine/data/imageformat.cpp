#include "engine/data/imageformat.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <map>

namespace ndtune {

std::uint32_t channelOrderCode(const std::string& channels)
{
    static const std::map<std::string, cl_channel_order> orders{{"R", CL_R},
                                                                {"A", CL_A},
                                                                {"RG", CL_RG},
                                                                {"RA", CL_RA},
                                                                {"RGBA", CL_RGBA},
                                                                {"BGRA", CL_BGRA},
                                                                {"ARGB", CL_ARGB},
                                                                {"INTENSITY", CL_INTENSITY},
                                                                {"LUMINANCE", CL_LUMINANCE},
                                                                {"DEPTH", CL_DEPTH}};
    return orders.at(channels);
}

std::uint32_t channelTypeCode(const std::string& channelType)
{
    static const std::map<std::string, cl_channel_type> types{
        {"unorm_int8", CL_UNORM_INT8},         {"unorm_int16", CL_UNORM_INT16},
        {"snorm_int8", CL_SNORM_INT8},         {"snorm_int16", CL_SNORM_INT16},
        {"unsigned_int8", CL_UNSIGNED_INT8},   {"unsigned_int16", CL_UNSIGNED_INT16},
        {"unsigned_int32", CL_UNSIGNED_INT32}, {"signed_int8", CL_SIGNED_INT8},
        {"signed_int16", CL_SIGNED_INT16},     {"signed_int32", CL_SIGNED_INT32},
        {"half_float", CL_HALF_FLOAT},         {"float", CL_FLOAT}};
    return types.at(channelType);
}

std::uint32_t imageTypeCode(std::uint64_t height, std::uint64_t depth, std::uint64_t layers)
{
    if (depth != 0)
        return CL_MEM_OBJECT_IMAGE3D;
    if (layers != 0)
        return height != 0 ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE1D_ARRAY;
    return height != 0 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE1D;
}

} // namespace ndtune
