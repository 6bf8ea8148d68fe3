/* Keeps the winners of trials in the cache, so that the next process starts with them. */
#ifndef CLEAT_DRIVER_PROGRAM_CHOICE_RECORD_H
#define CLEAT_DRIVER_PROGRAM_CHOICE_RECORD_H

#include "driver/program/code_choice.h"

/* Both are for a choice that has its full code, and do nothing if they fail. Hold no lock. */
void choice_record(const CodeChoice *choice);
void choice_recall(CodeChoice *choice);

#endif
