/* What can be told about a GPU from its PCI ids or from its name. */
#include "inspect/system/gpu.h"

#include "inspect/system/words.h"

static const struct {
    const char *name;
    uint64_t pci_id;
    const char *mesa_driver;
    const char *const *words;
} vendors[] = {
    [VENDOR_OTHER] = {.name = "unknown"},
    [VENDOR_NVIDIA] = {"NVIDIA", 0x10de, "nouveau",
                       STRINGS("nvidia", "geforce", "quadro", "rtx", "gtx", "nouveau")},
    [VENDOR_AMD] = {"AMD", 0x1002, "radeonsi",
                    STRINGS("amd", "ati", "radeon", "firepro", "Advanced Micro Devices")},
    [VENDOR_INTEL] = {"Intel", 0x8086, "iris", STRINGS("intel")},
    [VENDOR_ARM] = {"Arm", 0x13b5, "panfrost", STRINGS("mali", "panfrost")},
};

/* Intel gives each chip family one or two values of the device id's high byte. */
static const struct {
    int generation;
    const char *high_bytes;
    const char *const *names;
} intel_generations[] = {
    {12, "\x46\x49\x4c\x4f\x56\x64\x7d\x9a\xa7\xb0\xe2",
     STRINGS("Tiger", "Rocket", "Alder", "Raptor", "Meteor", "Lunar", "Arrow", "Iris Xe", "DG1",
             "DG2", "[Arc", "Battlemage")},
    {11, "\x45\x4e\x8a\x98", STRINGS("Ice Lake", "IceLake", "Jasper", "Elkhart", "(ICL")},
    {9, "\x19\x31\x3e\x59\x5a\x87\x9b",
     STRINGS("Skylake", "Kaby", "Coffee", "Comet", "Whiskey", "Gemini", "Apollo", "Graphics 6",
             "Graphics 51", "Graphics 52", "Graphics 53", "HD 6", "HD 52", "HD 53", "(KBL", "(CFL",
             "(SKL")},
    {8, "\x16\x22", STRINGS("Broadwell", "Braswell", "Cherry", "Graphics 5500", "(BDW")},
    {7, "\x04\x0a\x0c\x0d\x0f",
     STRINGS("Haswell", "Ivy", "3rd Gen", "4th Gen", "Crystal Well", "Graphics 4", "HD4", "HD 4",
             "(HSW", "(IVB")},
    {6, "", STRINGS("Sandy", "2nd Gen", "HD 3000", "HD3000", "Graphics 3000", "(SNB")},
};

const char *vendor_name(Vendor vendor)
{
    return vendors[vendor].name;
}

Vendor vendor_of_pci_id(uint64_t id)
{
    for (Vendor vendor = VENDOR_NVIDIA; vendor < COUNT_OF(vendors); vendor++)
        if (vendors[vendor].pci_id == id)
            return vendor;
    return VENDOR_OTHER;
}

Vendor vendor_in_text(const char *text)
{
    for (Vendor vendor = VENDOR_NVIDIA; vendor < COUNT_OF(vendors); vendor++)
        if (has_any_word(text, vendors[vendor].words))
            return vendor;
    return VENDOR_OTHER;
}

static bool id_is_among(const Gpu *gpu, const char *high_bytes)
{
    for (; *high_bytes != '\0'; high_bytes++)
        if ((unsigned char)*high_bytes == gpu->device_id >> 8)
            return true;
    return false;
}

static bool amd_looks_integrated(const Gpu *gpu)
{
    return id_is_among(gpu, "\x11\x13\x15\x16\x19\x96\x98\x99") ||
           contains_any(gpu->name,
                        STRINGS("Radeon Graphics", "Radeon(TM) Graphics", "Vega Mobile",
                                "Vega Series", "Raven", "Picasso", "Renoir", "Lucienne", "Cezanne",
                                "Barcelo", "Rembrandt", "Mendocino", "Raphael", "Phoenix",
                                "HawkPoint", "Granite Ridge", "Strix [", "Strix Halo", "Krackan",
                                "VanGogh", "Kaveri", "Carrizo", "Wani", "Stoney", "Kabini",
                                "Mullins", "Trinity", "Richland", "Sumo", "Wrestler"));
}

bool gpu_looks_integrated(const Gpu *gpu)
{
    if (gpu->vendor == VENDOR_AMD)
        return amd_looks_integrated(gpu);
    if (gpu->vendor != VENDOR_INTEL)
        return gpu->vendor == VENDOR_ARM;
    if (gpu->device_id != 0)
        return !id_is_among(gpu, "\x0b\x49\x4f\x56\xe2");
    return !contains_any(gpu->name, STRINGS("DG1", "DG2", "Battlemage", "Arc A", "Arc B",
                                            "Arc(TM) A", "Arc(TM) B", "Data Center"));
}

int gpu_intel_generation(const Gpu *gpu)
{
    if (gpu->vendor != VENDOR_INTEL)
        return 0;
    if (gpu->device_id >> 8 == 0x01) /* shared by Sandy Bridge and Ivy Bridge */
        return gpu->device_id >= 0x0150 ? 7 : 6;
    for (size_t i = 0; i < COUNT_OF(intel_generations); i++)
        if (id_is_among(gpu, intel_generations[i].high_bytes))
            return intel_generations[i].generation;
    for (size_t i = 0; i < COUNT_OF(intel_generations); i++)
        if (contains_any(gpu->name, intel_generations[i].names))
            return intel_generations[i].generation;
    return 0;
}

bool gpu_is_before_vega(const Gpu *gpu)
{
    return gpu->vendor == VENDOR_AMD &&
           contains_any(gpu->name,
                        STRINGS("Ellesmere", "Polaris", "Baffin", "Lexa", "Fiji", "Tonga", "Topaz",
                                "Carrizo", "Stoney", "Hawaii", "Bonaire", "Kaveri", "Tahiti",
                                "Pitcairn", "Cape Verde", "Oland", "Hainan", "gfx8", "gfx7",
                                "RX 46", "RX 47", "RX 48", "RX 550 ", "RX 560 ", "RX 570 ",
                                "RX 580", "RX 590", "Radeon HD", "Radeon R9", "Radeon R7",
                                "Radeon R5", "ATI "));
}

const char *gpu_mesa_driver(const Gpu *gpu)
{
    return vendors[gpu->vendor].mesa_driver;
}
