/* Stands in for the parts that are not in the tree yet, so that the rest builds. */
#include "compiler/passes/ir.h"
#include "compiler/targets/cpu.h"

#if !__has_include("targets/cpu.c")
bool cpu_compile(const CpuJob *job, Text *code, Text *report, Text *log)
{
    (void)report;
    if (job->output != CPU_OUTPUT_IR) {
        text_add(log, "error: this build has no CPU target\n");
        return false;
    }
    ir_print(LLVMGetGlobalParent(job->kernel), code);
    return ir_verify(LLVMGetGlobalParent(job->kernel), log);
}
#endif
