/* Words fixes for the shell and the distribution at hand. */
#include "inspect/doctor/advice.h"

#include <string.h>

#include "inspect/doctor/weigh.h"
#include "inspect/system/gpu.h"
#include "inspect/system/registry.h"
#include "inspect/system/words.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static const struct {
    const char *title;
    const char *install;
    const char *search; /* followed by a file's name */
} systems[DISTRIBUTION_COUNT] = {
    [DISTRIBUTION_DEBIAN] = {"Debian", "apt install", "apt-file search "},
    [DISTRIBUTION_UBUNTU] = {"Ubuntu", "apt install", "apt-file search "},
    [DISTRIBUTION_FEDORA] = {"Fedora", "dnf install", "dnf provides '*/'"},
    [DISTRIBUTION_ARCH] = {"Arch", "pacman -S", "pacman -F "},
    [DISTRIBUTION_SUSE] = {"openSUSE", "zypper install", "zypper search --provides "},
    [DISTRIBUTION_NIXOS] = {"NixOS", NULL, "nix-locate "},
};

/* In the order of Distribution, from Debian to NixOS. A remark follows '#'. A leading '!' marks a
 * whole command. NixOS has a line for configuration.nix. */
static const char *const packages[][DISTRIBUTION_NIXOS] = {
    [PACKAGE_LOADER] = {"ocl-icd-libopencl1", "ocl-icd-libopencl1", "ocl-icd", "ocl-icd",
                        "libOpenCL1", "environment.systemPackages = [ pkgs.ocl-icd ];"},
    [PACKAGE_LOADER_32_BIT] = {"ocl-icd-libopencl1:i386  # after dpkg --add-architecture i386",
                               "ocl-icd-libopencl1:i386  # after dpkg --add-architecture i386",
                               "ocl-icd.i686", "lib32-ocl-icd", "libOpenCL1-32bit",
                               "hardware.graphics.enable32Bit = true;"},
    [PACKAGE_LOADER_LINK] = {"ocl-icd-opencl-dev", "ocl-icd-opencl-dev", "ocl-icd-devel", "ocl-icd",
                             "ocl-icd-devel", "environment.systemPackages = [ pkgs.ocl-icd ];"},
    [PACKAGE_NVIDIA_DRIVER] = {"nvidia-driver nvidia-opencl-icd  # from non-free",
                               "!ubuntu-drivers install",
                               "akmod-nvidia xorg-x11-drv-nvidia-cuda  # from RPM Fusion",
                               "nvidia-open opencl-nvidia",
                               "nvidia-driver-G06-kmp-default nvidia-compute-G06",
                               "services.xserver.videoDrivers = [ \"nvidia\" ];"},
    [PACKAGE_NVIDIA_OPENCL] = {"nvidia-opencl-icd  # from non-free", "!ubuntu-drivers install",
                               "xorg-x11-drv-nvidia-cuda  # from RPM Fusion", "opencl-nvidia",
                               "nvidia-compute-G06", "hardware.graphics.enable = true;"},
    [PACKAGE_NVIDIA_MODPROBE] = {"nvidia-modprobe", "nvidia-modprobe", "nvidia-modprobe",
                                 "nvidia-utils", "nvidia-modprobe",
                                 "boot.kernelModules = [ \"nvidia_uvm\" ];"},
    [PACKAGE_ROCM] =
        {"rocm-opencl-runtime  # from AMD's repository; Debian's own is rocm-opencl-icd",
         "rocm-opencl-runtime  # from AMD's repository", "rocm-opencl", "rocm-opencl-runtime",
         "rocm-opencl", "hardware.graphics.extraPackages = [ pkgs.rocmPackages.clr.icd ];"},
    [PACKAGE_INTEL] = {"intel-opencl-icd", "intel-opencl-icd", "intel-compute-runtime",
                       "intel-compute-runtime", "intel-opencl",
                       "hardware.graphics.extraPackages = [ pkgs.intel-compute-runtime ];"},
    [PACKAGE_MESA] = {"mesa-opencl-icd", "mesa-opencl-icd", "mesa-libOpenCL", "opencl-mesa",
                      "Mesa-libRusticlOpenCL",
                      "hardware.graphics.extraPackages = [ pkgs.mesa.opencl ];"},
    [PACKAGE_LIBCLC] = {"--reinstall mesa-opencl-icd  # brings the matching libclc",
                        "--reinstall mesa-opencl-icd  # brings the matching libclc", "libclc",
                        "libclc", "libclc",
                        "hardware.graphics.extraPackages = [ pkgs.mesa.opencl ];"},
    [PACKAGE_POCL] = {"pocl-opencl-icd", "pocl-opencl-icd", "pocl", "pocl", "pocl",
                      "hardware.graphics.extraPackages = [ pkgs.pocl ];"},
};

static bool is_made_of(const char *text, const char *characters)
{
    return text[0] != '\0' && text[strspn(text, characters)] == '\0';
}

/* `escape` replaces a single quote between single quotes. */
static const char *between_quotes(Pool *pool, const char *name, const char *escape)
{
    Text word = {0};
    text_add_char(&word, '\'');
    for (; *name != '\0'; name++) {
        if (*name == '\'')
            text_add(&word, escape);
        else
            text_add_char(&word, *name);
    }
    text_add_char(&word, '\'');
    return pool_take(pool, &word);
}

const char *quoted(Diagnosis *diagnosis, const char *name)
{
    name = or_else(name, "");
    if (is_made_of(name, ALPHANUMERIC "_-+.,/:@"))
        return name;
    return between_quotes(&diagnosis->pool, name, "'\\''");
}

const char *sudo(const Diagnosis *diagnosis)
{
    return diagnosis->machine->needs_no_sudo ? "" : "sudo ";
}

bool is_linux(const Diagnosis *diagnosis)
{
    Distribution distribution = diagnosis->machine->distribution;
    return distribution != DISTRIBUTION_WINDOWS && distribution != DISTRIBUTION_MACOS;
}

static const char *install_command(Diagnosis *diagnosis, Distribution distribution, Package package)
{
    const char *names = packages[package][distribution - DISTRIBUTION_DEBIAN];
    const char *module = diagnosis->machine->nvidia_module_version;
    /* Ubuntu's libraries carry the number of the kernel module's series. */
    if (package == PACKAGE_NVIDIA_OPENCL && distribution == DISTRIBUTION_UBUNTU && module != NULL)
        names = pool_format(&diagnosis->pool, "libnvidia-compute-%lu", strtoul(module, NULL, 10));
    if (names[0] == '!')
        return pool_format(&diagnosis->pool, "%s%s", sudo(diagnosis), names + 1);
    return pool_format(&diagnosis->pool, "%s%s %s", sudo(diagnosis), systems[distribution].install,
                       names);
}

static void prescribe_for_any_system(Diagnosis *diagnosis, Package package)
{
    bool ubuntu_differs = !same(packages[package][0], packages[package][1]);
    for (Distribution system = DISTRIBUTION_DEBIAN; system <= DISTRIBUTION_ARCH; system++) {
        if (system == DISTRIBUTION_UBUNTU && !ubuntu_differs)
            continue;
        const char *command = install_command(diagnosis, system, package);
        bool is_shared = system == DISTRIBUTION_DEBIAN && !ubuntu_differs;
        int length = (int)strcspn(command, "#");
        const char *remark = command + length;
        prescribe(diagnosis, "%.*s%s# %s%s%s", length, command, *remark ? "" : "  ",
                  is_shared ? "Debian, Ubuntu" : systems[system].title, *remark ? ":" : "",
                  *remark ? remark + 1 : "");
    }
}

void prescribe_install(Diagnosis *diagnosis, Package package)
{
    Distribution distribution = diagnosis->machine->distribution;
    if (!is_linux(diagnosis))
        advise(diagnosis, "On this system it comes with the graphics driver: install the newest "
                          "one from the GPU's maker.");
    else if (distribution == DISTRIBUTION_NIXOS)
        advise(diagnosis, "In configuration.nix, then nixos-rebuild switch: %s",
               packages[package][distribution - DISTRIBUTION_DEBIAN]);
    else if (distribution == DISTRIBUTION_UNKNOWN)
        prescribe_for_any_system(diagnosis, package);
    else
        prescribe(diagnosis, "%s", install_command(diagnosis, distribution, package));
}

void prescribe_search(Diagnosis *diagnosis, const char *file)
{
    const char *search = systems[diagnosis->machine->distribution].search;
    if (search != NULL)
        prescribe(diagnosis, "%s%s", search, quoted(diagnosis, file));
    else
        prescribe(diagnosis, "apt-file search %s  # or dnf provides, or pacman -F",
                  quoted(diagnosis, file));
}

void prescribe_variable(Diagnosis *diagnosis, const char *name, const char *value)
{
    if (diagnosis->machine->distribution != DISTRIBUTION_WINDOWS)
        prescribe(diagnosis, "export %s=%s", name, quoted(diagnosis, value));
    else if (is_made_of(value, ALPHANUMERIC "_-.:"))
        prescribe(diagnosis, "set %s=%s", name, value);
    else
        prescribe(diagnosis, "$env:%s=%s", name, between_quotes(&diagnosis->pool, value, "''"));
}

void prescribe_unset(Diagnosis *diagnosis, const char *name)
{
    bool is_windows = diagnosis->machine->distribution == DISTRIBUTION_WINDOWS;
    prescribe(diagnosis, "%s %s%s", is_windows ? "set" : "unset", quoted(diagnosis, name),
              is_windows ? "=" : "");
}

void prescribe_registration(Diagnosis *diagnosis, const char *library, const char *icd_file)
{
    prescribe(diagnosis, "echo %s | %stee %s", quoted(diagnosis, library), sudo(diagnosis),
              quoted(diagnosis, icd_file));
}

void prescribe_disabling(Diagnosis *diagnosis, const Icd *icd)
{
    if (icd->source == NULL)
        prescribe(diagnosis, "grep -r . " SYSTEM_VENDORS_FOLDER "  # shows which file names it");
    else if (begins(icd->source, "OCL_ICD_"))
        prescribe_unset(diagnosis, icd->source);
    else
        prescribe(diagnosis, "%smv %s%s %s", sudo(diagnosis), icd->source[0] == '-' ? "-- " : "",
                  quoted(diagnosis, icd->source),
                  quoted(diagnosis, pool_format(&diagnosis->pool, "%s.off", icd->source)));
}

void prescribe_rusticl(Diagnosis *diagnosis, const char *driver)
{
    if (installation_of(diagnosis, RUNTIME_RUSTICL) == NULL &&
        empty_platform_of(diagnosis, RUNTIME_RUSTICL) == NULL)
        prescribe_install(diagnosis, PACKAGE_MESA);
    prescribe_variable(diagnosis, "RUSTICL_ENABLE", driver);
}

const char *runtimes_for(const Gpu *gpu)
{
    int generation = gpu_intel_generation(gpu);
    switch (gpu->vendor) {
    case VENDOR_NVIDIA:
        return "NVIDIA's OpenCL driver";
    case VENDOR_AMD:
        if (contains_any(gpu->name, STRINGS("Radeon HD", "ATI ")))
            return "Mesa's OpenCL or, on old systems, AMD's Catalyst driver";
        return gpu_is_before_vega(gpu) ? "Mesa's OpenCL (rusticl)"
                                       : "AMD's ROCm OpenCL or Mesa's rusticl";
    case VENDOR_INTEL:
        if (generation == 6)
            return "no runtime at all, since Sandy Bridge graphics predate OpenCL";
        return generation == 7 ? "Beignet" : "Intel's Compute Runtime (intel-opencl-icd)";
    default:
        return "Mesa's rusticl or Arm's libmali";
    }
}

static void advise_amd_runtime(Diagnosis *diagnosis, const Gpu *gpu)
{
    if (!gpu_is_before_vega(gpu) && !same(gpu->driver, "radeon")) {
        advise(diagnosis, "For Vega and later AMD GPUs, install AMD's ROCm OpenCL runtime:");
        prescribe_install(diagnosis, PACKAGE_ROCM);
        advise(diagnosis, "Or use Mesa's rusticl, which also drives older Radeons:");
    } else {
        advise(diagnosis, "ROCm does not serve this AMD GPU. Use Mesa's OpenCL (rusticl):");
    }
    prescribe_rusticl(diagnosis, gpu_mesa_driver(gpu));
}

static void advise_intel_runtime(Diagnosis *diagnosis, const Gpu *gpu)
{
    int generation = gpu_intel_generation(gpu);
    if (generation == 6) {
        advise(diagnosis, "No runtime drives Sandy Bridge graphics; use the CPU device.");
    } else if (generation == 7) {
        advise(diagnosis, "Only Beignet (beignet-opencl-icd) drives Ivy Bridge and Haswell "
                          "graphics, and few distributions still package it.");
    } else {
        advise(diagnosis, "Install Intel's Compute Runtime:");
        prescribe_install(diagnosis, PACKAGE_INTEL);
        if (generation < 12)
            advise(diagnosis, "From release 24.35, Broadwell to Ice Lake graphics need "
                              "intel-opencl-icd-legacy1 instead.");
    }
}

void advise_runtime(Diagnosis *diagnosis, const Gpu *gpu)
{
    if (!is_linux(diagnosis)) {
        advise(diagnosis,
               "OpenCL comes with the graphics driver. Install the full one from %s, "
               "not the one from the system's updates.",
               vendor_name(gpu->vendor));
    } else if (gpu->vendor == VENDOR_AMD) {
        advise_amd_runtime(diagnosis, gpu);
    } else if (gpu->vendor == VENDOR_INTEL) {
        advise_intel_runtime(diagnosis, gpu);
    } else if (gpu->vendor == VENDOR_NVIDIA) {
        advise(diagnosis, "Install NVIDIA's OpenCL driver, in the release of its kernel module:");
        prescribe_install(diagnosis, PACKAGE_NVIDIA_OPENCL);
    } else {
        advise(diagnosis, "Use Mesa's rusticl, or Arm's libmali with the board maker's kernel:");
        prescribe_rusticl(diagnosis, "panfrost");
    }
}
