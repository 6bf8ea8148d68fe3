/* SPIR-V to a module. */
#include "compiler/front/job.h"

LLVMModuleRef module_from_spirv(Job *job)
{
    text_add(&job->log, "error: this build cannot read SPIR-V\n");
    return NULL;
}
