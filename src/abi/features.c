/* The extensions and optional OpenCL C features of each kind of device. */
#include "abi/features.h"

#include <string.h>

#include "base/array.h"

#define VERSION(major, minor) ((major) << 22 | (minor) << 12)

enum {
    CPU = 1 << DEVICE_KIND_CPU,
    CUDA = 1 << DEVICE_KIND_CUDA,
    ALL = (1 << DEVICE_KIND_COUNT) - 1,
};

const Feature features[] = {
    {"cl_khr_icd", VERSION(1, 0), FEATURE_API_EXTENSION, ALL},
    {"cl_khr_create_command_queue", VERSION(1, 0), FEATURE_API_EXTENSION, ALL},
    {"cl_khr_device_uuid", VERSION(1, 0), FEATURE_API_EXTENSION, ALL},
    {"cl_khr_extended_versioning", VERSION(1, 0), FEATURE_API_EXTENSION, ALL},
    {"cl_khr_image2d_from_buffer", VERSION(1, 0), FEATURE_API_EXTENSION, ALL},
    {"cl_khr_suggested_local_work_size", VERSION(1, 0), FEATURE_API_EXTENSION, ALL},
    {"cl_khr_pci_bus_info", VERSION(1, 0), FEATURE_API_EXTENSION, CUDA},
    {"cl_nv_device_attribute_query", VERSION(1, 0), FEATURE_API_EXTENSION, CUDA},

    {"cl_khr_il_program", VERSION(1, 0), FEATURE_IL_EXTENSION, ALL},
    {"cl_khr_spirv_no_integer_wrap_decoration", VERSION(1, 0), FEATURE_IL_EXTENSION, ALL},
    {"cl_khr_spirv_queries", VERSION(1, 0), FEATURE_IL_EXTENSION, ALL},

    {"cl_khr_byte_addressable_store", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_global_int32_base_atomics", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_global_int32_extended_atomics", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_local_int32_base_atomics", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_local_int32_extended_atomics", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_int64_base_atomics", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_int64_extended_atomics", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_fp16", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_fp64", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_3d_image_writes", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_depth_images", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_extended_bit_ops", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_integer_dot_product", VERSION(2, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_subgroups", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_subgroup_ballot", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_subgroup_extended_types", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_subgroup_non_uniform_vote", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_subgroup_rotate", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_subgroup_shuffle", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_khr_subgroup_shuffle_relative", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},
    {"cl_nv_compiler_options", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, CUDA},
    {"cl_nv_pragma_unroll", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, CUDA},
    {"cl_ext_float_atomics", VERSION(1, 0), FEATURE_LANGUAGE_EXTENSION, ALL},

    {"__opencl_c_3d_image_writes", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_atomic_order_acq_rel", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_atomic_order_seq_cst", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_atomic_scope_all_devices", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_atomic_scope_device", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_device_enqueue", VERSION(3, 0), FEATURE_OPENCL_C, CPU},
    {"__opencl_c_fp64", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_generic_address_space", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_images", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_int64", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_integer_dot_product_input_4x8bit", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_integer_dot_product_input_4x8bit_packed", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_pipes", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_program_scope_global_variables", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_read_write_images", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_subgroups", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_work_group_collective_functions", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp32_global_atomic_add", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp32_global_atomic_min_max", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp32_local_atomic_add", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp32_local_atomic_min_max", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp64_global_atomic_add", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp64_global_atomic_min_max", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp64_local_atomic_add", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
    {"__opencl_c_ext_fp64_local_atomic_min_max", VERSION(3, 0), FEATURE_OPENCL_C, ALL},
};

const size_t feature_count = COUNT_OF(features);

_Static_assert(COUNT_OF(features) <= 8 * sizeof(FeatureSet), "a FeatureSet needs another word");

void feature_set_add(FeatureSet *set, const Feature *feature)
{
    size_t index = (size_t)(feature - features);
    set->words[index / 64] |= (uint64_t)1 << index % 64;
}

bool feature_set_has(const FeatureSet *set, const Feature *feature)
{
    size_t index = (size_t)(feature - features);
    return (set->words[index / 64] >> index % 64 & 1) != 0;
}

const Feature *feature_find(const char *name)
{
    for (size_t index = 0; index < feature_count; index++) {
        if (strcmp(features[index].name, name) == 0)
            return &features[index];
    }
    return NULL;
}

bool feature_is_offered(const Feature *feature, DeviceKind device, bool has_translator)
{
    return (feature->devices >> device & 1) != 0 &&
           (has_translator || feature->kind != FEATURE_IL_EXTENSION);
}

bool device_kind_offers(DeviceKind device, const char *name)
{
    const Feature *feature = feature_find(name);
    return feature != NULL && feature_is_offered(feature, device, false);
}
