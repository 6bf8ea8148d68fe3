/* The distribution, the kernel, any container or sandbox, and the variables. */
#include <string.h>
#include <unistd.h>

#include "inspect/system/survey.h"
#include "inspect/system/words.h"

/* From the ID and ID_LIKE of os-release. */
static Distribution distribution_of_words(const char *words)
{
    /* A derivative names its parent too, so it comes first. */
    const struct {
        Distribution distribution;
        const char *const *words;
    } families[] = {
        {DISTRIBUTION_UBUNTU, STRINGS("ubuntu", "kubuntu", "xubuntu", "linuxmint")},
        {DISTRIBUTION_DEBIAN, STRINGS("debian", "raspbian")},
        {DISTRIBUTION_FEDORA, STRINGS("fedora", "rhel", "centos", "almalinux")},
        {DISTRIBUTION_ARCH, STRINGS("arch", "archlinux", "manjaro", "endeavouros", "cachyos")},
        {DISTRIBUTION_SUSE, STRINGS("suse", "opensuse", "sles")},
        {DISTRIBUTION_NIXOS, STRINGS("nixos")},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (has_any_word(words, families[i].words))
            return families[i].distribution;
    return DISTRIBUTION_UNKNOWN;
}

/* The last NAME=VALUE among a shell file's lines, without quotes. */
static const char *assigned_value(Pool *pool, const char *const *lines, const char *name)
{
    const char *value = NULL;
    FOR_STRINGS (line, lines) {
        line += strspn(line, " \t");
        line += begins(line, "export ") ? strlen("export ") : 0;
        if (!begins(line, name) || line[strlen(name)] != '=')
            continue;
        line += strlen(name) + 1;
        bool is_quoted = *line == '"' || *line == '\'';
        line += is_quoted;
        value = pool_copy_bytes(pool, line, strcspn(line, is_quoted ? "\"'" : " \t;"));
    }
    return value;
}

static void read_distribution(Machine *machine, const Tree *tree)
{
    Pool *pool = tree->pool;
    const char **lines = pool_split(
        pool, or_else(tree_read(tree, "/etc/os-release"), tree_read(tree, "/usr/lib/os-release")),
        "\r\n");
    machine->system_name = assigned_value(pool, lines, "PRETTY_NAME");
    machine->distribution = distribution_of_words(
        pool_format(pool, "%s %s", or_else(assigned_value(pool, lines, "ID"), ""),
                    or_else(assigned_value(pool, lines, "ID_LIKE"), "")));
}

static void read_kernel(Machine *machine, const Tree *tree)
{
    machine->kernel_release = tree_read_line(tree, "/proc/sys/kernel", "osrelease");
    const char *banner = tree_read_line(tree, "/proc", "version");
    if (machine->kernel_release == NULL && begins(banner, "Linux version "))
        machine->kernel_release = pool_split(tree->pool, banner + strlen("Linux version"), " ")[0];
    machine->has_nomodeset = find_word(tree_read_line(tree, "/proc", "cmdline"), "nomodeset");
}

static void read_confinement(Machine *machine, const Tree *tree)
{
    FOR_STRINGS (marker, STRINGS("/.singularity.d", "/run/.containerenv", "/.dockerenv"))
        if (tree_has(tree, marker))
            machine->container = marker;
    if (tree_has(tree, "/.flatpak-info"))
        machine->sandbox = "Flatpak (/.flatpak-info exists)";
    if (tree->root != NULL)
        return;
    if (machine->container == NULL && getenv("KUBERNETES_SERVICE_HOST") != NULL)
        machine->container = "Kubernetes' environment";
    if (machine->sandbox == NULL && getenv("FLATPAK_ID") != NULL)
        machine->sandbox = "Flatpak (FLATPAK_ID is set)";
    if (machine->sandbox == NULL && getenv("SNAP") != NULL)
        machine->sandbox = "snap (SNAP is set)";
}

/* What a login to the tree's system would have set. */
static const char **login_lines(const Tree *tree)
{
    Text all = {0};
    FOR_STRINGS (pattern,
                 STRINGS("/etc/environment", "/etc/environment.d/*.conf", "/etc/profile.d/*.sh"))
        FOR_STRINGS (path, tree_glob(tree, pattern))
            text_format(&all, "%s\n", or_else(tree_read(tree, path), ""));
    return pool_split(tree->pool, pool_take(tree->pool, &all), "\r\n");
}

static void read_variables(Machine *machine, const Tree *tree)
{
    const char **lines = tree->root != NULL ? login_lines(tree) : NULL;
    const char *const *lists[] = {loader_variables, mask_variables, other_variables};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_STRINGS (name, lists[i]) {
            const char *value = lines ? assigned_value(tree->pool, lines, name) : getenv(name);
            if (lines != NULL && contains(value, "$"))
                value = NULL; /* only a shell could tell */
            /* An image keeps its ENV outside its files, so the caller may supply these two. */
            if (value == NULL && (same(name, "OCL_ICD_FILENAMES") || same(name, "RUSTICL_ENABLE")))
                value = getenv(name);
            if (value != NULL)
                machine_set_variable(machine, name, value);
        }
    }
    /* Only its kind is kept, because a remote display's name has a host's in it. */
    const char *display = getenv("DISPLAY");
    if (tree->root == NULL && display != NULL && *display != '\0')
        machine_set_variable(machine, "DISPLAY", *display == ':' ? "local" : "remote");
}

void survey_host(Machine *machine, const Tree *tree)
{
    read_distribution(machine, tree);
    read_kernel(machine, tree);
    read_confinement(machine, tree);
    read_variables(machine, tree);
    machine->needs_no_sudo = tree->root == NULL && geteuid() == 0;
}
