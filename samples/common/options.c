/* The samples' command line. */
#include "common/options.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER = 1 << 26, DEVICE_TYPE_FLAG = 256, INPUT_FLAG };

static void print_help(const About *about, const char *program)
{
    printf("usage: %s [OPTION...]\n%s\n\n"
           "  --device cpu|gpu   the kind of device (default: any)\n"
           "  -p N               the platform, numbered as in `cleat info -l`\n"
           "  -d N               the device within its platform\n"
           "  -q                 print only the verdict and the timings\n"
           "  -e                 verify the result against the host\n"
           "  -t                 print timings\n"
           "  -i N               timed iterations (default: 1)\n"
           "  -x N               the number of %s (default: %zu)\n",
           program, about->summary, about->unit, about->default_size);
    if (about->output != NULL)
        printf("  -o FILE            the PNG file to write (default: %s)\n", about->output);
    if (about->takes_input)
        puts("  --from FILE        the PNG file to read, whose size overrides -x");
    printf("\nExample:\n  cleat run -- %s --device cpu -e -t -i 10\n", program);
}

static int parse_number(int flag, const char *text, int least, int most)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end != '\0' || number < least || number > most)
        errx(BAD_USAGE, "-%c takes a whole number from %d to %d, not '%s'", flag, least, most,
             text);
    return (int)number;
}

static cl_device_type parse_type(const char *text)
{
    if (strcmp(text, "cpu") == 0)
        return CL_DEVICE_TYPE_CPU;
    if (strcmp(text, "gpu") == 0)
        return CL_DEVICE_TYPE_GPU;
    errx(BAD_USAGE, "--device takes cpu or gpu, not '%s'", text);
}

static const char *accept_file(bool is_accepted, const char *flag, const char *path)
{
    if (!is_accepted)
        errx(BAD_USAGE, "this sample does not take %s: see --help", flag);
    return path;
}

Options parse_options(const About *about, int argc, char **argv)
{
    static const struct option long_flags[] = {
        {"device", required_argument, NULL, DEVICE_TYPE_FLAG},
        {"from", required_argument, NULL, INPUT_FLAG},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    Options options = {.type = CL_DEVICE_TYPE_ALL,
                       .platform = ANY_INDEX,
                       .device = ANY_INDEX,
                       .iterations = 1,
                       .size = about->default_size,
                       .output = about->output};
    int largest_size = about->largest_size != 0 ? (int)about->largest_size : MAX_NUMBER;
    for (int flag; (flag = getopt_long(argc, argv, "p:d:qeti:x:o:h", long_flags, NULL)) != -1;) {
        switch (flag) {
        case DEVICE_TYPE_FLAG:
            options.type = parse_type(optarg);
            break;
        case 'p':
            options.platform = parse_number(flag, optarg, 0, MAX_NUMBER);
            break;
        case 'd':
            options.device = parse_number(flag, optarg, 0, MAX_NUMBER);
            break;
        case 'q':
            options.quiet = true;
            break;
        case 'e':
            options.verify = true;
            break;
        case 't':
            options.timing = true;
            break;
        case 'i':
            options.iterations = parse_number(flag, optarg, 1, MAX_NUMBER);
            break;
        case 'x':
            options.size = parse_number(flag, optarg, 1, largest_size);
            break;
        case 'o':
            options.output = accept_file(about->output != NULL, "-o", optarg);
            break;
        case INPUT_FLAG:
            options.input = accept_file(about->takes_input, "--from", optarg);
            break;
        case 'h':
            print_help(about, argv[0]);
            exit(EXIT_SUCCESS);
        default:
            errx(BAD_USAGE, "see --help");
        }
    }
    if (optind < argc)
        errx(BAD_USAGE, "unexpected argument '%s': see --help", argv[optind]);
    return options;
}
