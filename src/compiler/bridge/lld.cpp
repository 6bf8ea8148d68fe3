/* Calls lld's ELF driver and collects its messages. */
#include "compiler/bridge/lld.h"

#include <vector>

#include <lld/Common/Driver.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/ErrorHandling.h>

LLD_HAS_DRIVER(elf)

bool lld_link(const char *const *arguments, size_t count, Text *log)
{
    std::vector<const char *> command = {"ld.lld", "--threads=1", "-o", "-"};
    command.insert(command.end(), arguments, arguments + count);
    std::string messages;
    llvm::raw_string_ostream message_stream(messages);
    lld::Result result =
        lld::lldMain(command, message_stream, message_stream, {{lld::Gnu, &lld::elf::link}});
    if (!result.canRunAgain)
        llvm::report_fatal_error(messages.c_str(), false);
    llvm::outs().flush();
    text_add_bytes(log, messages.data(), messages.size());
    return result.retCode == 0;
}

void object_visit_undefined(const Text *object, void (*visit)(void *context, const char *symbol),
                            void *context)
{
    using namespace llvm::object;
    llvm::MemoryBufferRef buffer({object->data, object->length}, "object");
    std::unique_ptr<ObjectFile> file = cantFail(ObjectFile::createObjectFile(buffer));
    for (const SymbolRef &symbol : file->symbols()) {
        if (cantFail(symbol.getFlags()) & SymbolRef::SF_Undefined)
            visit(context, cantFail(symbol.getName()).str().c_str());
    }
}
