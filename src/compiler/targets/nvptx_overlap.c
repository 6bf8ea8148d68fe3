/* From sm_90 on, a kernel may be set up while the one before it in its stream drains, if its first
 * instruction waits for that one. A launch then costs both the host and the GPU less.
 *
 * The wait does not order loads that bypass the memory model, and the assembler moves them above
 * it. So a kernel with any of those gets no wait, and the driver starts it in the usual way. Only
 * the PTX shows them, as they come from instruction selection and from inline assembly. */
#include <string.h>

#include "abi/gpu.h"
#include "compiler/targets/nvptx.h"

enum { OLDEST_OVERLAPPING_SM = 90 };

static bool has_unordered_loads(const char *ptx)
{
    return strstr(ptx, ".nc") != NULL || strstr(ptx, "ldu.") != NULL;
}

void nvptx_allow_overlap(const GpuJob *job, Text *code)
{
    static const char opening[] = "\n{\n";
    const char *ptx = text_string(code);
    const char *entry = strstr(ptx, ".entry ");
    const char *body = entry != NULL ? strstr(entry, opening) : NULL;
    if (job->target.cuda_sm < OLDEST_OVERLAPPING_SM || body == NULL || has_unordered_loads(ptx))
        return;
    body += strlen(opening);
    Text changed = {0};
    text_add_bytes(&changed, ptx, (size_t)(body - ptx));
    text_add(&changed, PTX_AWAITS_PREDECESSOR);
    text_add(&changed, body);
    text_free(code);
    *code = changed;
}
