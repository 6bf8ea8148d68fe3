/* Words fixes for the shell and the distribution at hand. */
#ifndef CLEAT_INSPECT_DOCTOR_ADVICE_H
#define CLEAT_INSPECT_DOCTOR_ADVICE_H

#include "inspect/doctor/diagnosis.h"

typedef enum Package {
    PACKAGE_LOADER,
    PACKAGE_LOADER_32_BIT,
    PACKAGE_LOADER_LINK,
    PACKAGE_NVIDIA_DRIVER,
    PACKAGE_NVIDIA_OPENCL,
    PACKAGE_NVIDIA_MODPROBE,
    PACKAGE_ROCM,
    PACKAGE_INTEL,
    PACKAGE_MESA,
    PACKAGE_LIBCLC,
    PACKAGE_POCL,
} Package;

/* One word for a POSIX shell, whatever `name` holds. */
const char *quoted(Diagnosis *diagnosis, const char *name);

/* "sudo ", or nothing for root. */
const char *sudo(const Diagnosis *diagnosis);

bool is_linux(const Diagnosis *diagnosis);

/* Where the distribution is unknown, this gives a command for each of the common ones. */
void prescribe_install(Diagnosis *diagnosis, Package package);

/* Says how to find the package that has a file. */
void prescribe_search(Diagnosis *diagnosis, const char *file);

void prescribe_variable(Diagnosis *diagnosis, const char *name, const char *value);
void prescribe_unset(Diagnosis *diagnosis, const char *name);
void prescribe_registration(Diagnosis *diagnosis, const char *library, const char *icd_file);

/* Turns the registration off, in a way that can be undone. */
void prescribe_disabling(Diagnosis *diagnosis, const Icd *icd);

/* `driver` is the word for RUSTICL_ENABLE. */
void prescribe_rusticl(Diagnosis *diagnosis, const char *driver);

/* Names the runtime that drives this GPU, and how to install it. */
void advise_runtime(Diagnosis *diagnosis, const Gpu *gpu);

/* Such as "AMD's ROCm OpenCL or Mesa's rusticl". */
const char *runtimes_for(const Gpu *gpu);

#endif
