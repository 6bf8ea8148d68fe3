/* The OpenCL runtimes that the doctor knows by name. */
#include "inspect/system/runtime.h"

#include <string.h>

#include "inspect/system/words.h"

/* Where one stem begins another, the longer comes first. */
const RuntimeRow runtimes[RUNTIME_COUNT] = {
    [RUNTIME_UNKNOWN] = {"an OpenCL driver"},
    [RUNTIME_NVIDIA] = {"NVIDIA's OpenCL driver", "libnvidia-opencl", "libnvidia-opencl.so.1",
                        "/usr/local/nvidia/lib64/libnvidia-opencl.so.1", "nvidia.icd",
                        "NVIDIA CUDA", VENDOR_NVIDIA},
    [RUNTIME_AMD_LEGACY] = {"AMD's legacy OpenCL driver", "libamdocl-orca", "libamdocl-orca64.so",
                            "/opt/amdgpu-pro/lib*/libamdocl-orca64.so:"
                            "/opt/amdgpu-pro/lib/*/libamdocl-orca64.so",
                            "amdocl-orca64.icd", NULL, VENDOR_AMD},
    [RUNTIME_AMD] = {"AMD's OpenCL driver", "libamdocl", "libamdocl64.so",
                     "/opt/rocm*/lib/libamdocl64.so:/opt/rocm*/opencl/lib/libamdocl64.so:"
                     "/opt/amdgpu-pro/lib/*/libamdocl64.so",
                     "amdocl64.icd", "AMD Accelerated Parallel", VENDOR_AMD},
    [RUNTIME_INTEL_LEGACY] = {"Intel's legacy GPU driver", "libigdrcl_legacy", NULL,
                              "/usr/lib*/intel-opencl/libigdrcl_legacy1.so:"
                              "/usr/lib/*/intel-opencl/libigdrcl_legacy1.so",
                              "intel_legacy1.icd", NULL, VENDOR_INTEL},
    [RUNTIME_INTEL] = {"Intel's GPU driver", "libigdrcl", "libigdrcl.so",
                       "/usr/lib*/intel-opencl/libigdrcl.so:/usr/lib/*/intel-opencl/libigdrcl.so:"
                       "/usr/local/lib*/intel-opencl/libigdrcl.so",
                       "intel.icd", "Graphics", VENDOR_INTEL},
    [RUNTIME_BEIGNET] = {"Beignet", "libcl.so", NULL,
                         "/usr/lib*/beignet/libcl.so:/usr/lib/*/beignet/libcl.so",
                         "intel-beignet.icd", "Intel Gen OCL", VENDOR_INTEL},
    [RUNTIME_INTEL_CPU] = {"Intel's CPU driver", "libintelocl", "libintelocl.so",
                           "/opt/intel/oneapi/compiler/latest/lib/libintelocl.so:"
                           "/opt/intel/oneapi/compiler/latest/linux/lib/x64/libintelocl.so",
                           "intel64.icd", "Intel(R) CPU Runtime", VENDOR_OTHER, true},
    [RUNTIME_RUSTICL] = {"Mesa's rusticl", "libRusticlOpenCL", "libRusticlOpenCL.so.1", NULL,
                         "rusticl.icd", "rusticl"},
    [RUNTIME_CLOVER] = {"Mesa's Clover", "libMesaOpenCL", "libMesaOpenCL.so.1", NULL, "mesa.icd",
                        "Clover", VENDOR_AMD},
    [RUNTIME_MALI] = {"Arm's Mali driver", "libmali", "libmali.so.1",
                      "/usr/lib/libmali*.so:/usr/lib/*-linux-*/libmali*.so", "mali.icd",
                      "ARM Platform", VENDOR_ARM},
    [RUNTIME_POCL] = {"PoCL", "libpocl", "libpocl.so.2", NULL, "pocl.icd",
                      "Portable Computing Language", VENDOR_OTHER, true},
    [RUNTIME_CLEAT] = {"Cleat", "libcleat.so", NULL, NULL, "cleat.icd", "Cleat", VENDOR_OTHER,
                       true},
};

Runtime runtime_of_library(const char *library)
{
    if (begins(file_name(library), "libMaliOpenCL"))
        return RUNTIME_MALI;
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++)
        if (begins(file_name(library), runtimes[runtime].stem))
            return runtime;
    return RUNTIME_UNKNOWN;
}

Runtime runtime_of_icd(const Icd *icd)
{
    Runtime runtime = runtime_of_library(icd->library);
    return runtime != RUNTIME_UNKNOWN ? runtime : runtime_of_library(icd->path);
}

Runtime runtime_of_platform(const Platform *platform)
{
    const char *name = platform_name(platform);
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++)
        if (contains(name, runtimes[runtime].platform) &&
            (runtime != RUNTIME_INTEL || begins(name, "Intel")))
            return runtime;
    return runtime_of_library(platform->library);
}

bool runtime_serves(Runtime runtime, const Gpu *gpu)
{
    if (runtime != RUNTIME_RUSTICL)
        return gpu->vendor != VENDOR_OTHER && runtimes[runtime].vendor == gpu->vendor;
    if (gpu->vendor == VENDOR_NVIDIA)
        return same(gpu->driver, "nouveau");
    if (gpu->vendor == VENDOR_ARM)
        return begins(gpu->driver, "pan");
    return gpu->vendor != VENDOR_OTHER;
}

bool icds_are_twins(const Icd *left, const Icd *right)
{
    Runtime runtime = runtime_of_icd(left);
    if (runtime != RUNTIME_UNKNOWN)
        return runtime == runtime_of_icd(right);
    /* Such builds' names differ by their folder or by a number. */
    const char *one = file_name(left->library);
    const char *other = file_name(right->library);
    for (;; one++, other++) {
        one += strspn(one, "0123456789_-");
        other += strspn(other, "0123456789_-");
        if (*one != *other || *one == '\0')
            return *one == *other;
    }
}

bool icd_suits_program(const Machine *machine, const Icd *icd)
{
    FOR_EACH (other, &machine->icds)
        if (other->suits_program == ANSWER_YES && icds_are_twins(icd, other))
            return true;
    return false;
}
