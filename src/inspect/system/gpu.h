/* What can be told about a GPU from its PCI ids or from its name. */
#ifndef CLEAT_INSPECT_SYSTEM_GPU_H
#define CLEAT_INSPECT_SYSTEM_GPU_H

#include "inspect/system/machine.h"

const char *vendor_name(Vendor vendor);
Vendor vendor_of_pci_id(uint64_t id);

/* From a maker's name or one of its brands, anywhere in the text. */
Vendor vendor_in_text(const char *text);

bool gpu_looks_integrated(const Gpu *gpu);

/* The generation of an Intel GPU, such as 9 for Skylake; 12 for all later than 11; 0 if unknown. */
int gpu_intel_generation(const Gpu *gpu);

/* True for an AMD GPU that is known to be older than Vega. */
bool gpu_is_before_vega(const Gpu *gpu);

/* The word that RUSTICL_ENABLE needs for it, or NULL. */
const char *gpu_mesa_driver(const Gpu *gpu);

#endif
