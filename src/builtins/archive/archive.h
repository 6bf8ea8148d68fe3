/* The built-in library, as it is embedded in the compiler: small bitcode modules called pieces, one
 * for each function name, behind a sorted index. Offsets stand in for pointers, so the archive
 * needs no relocation, and only the pages that a kernel uses are ever read.
 *
 * A piece's functions have their keys as symbols, and linkonce linkage. It declares intrinsics,
 * primitives, and the other built-ins that it calls, by their mangled names. */
#ifndef CLEAT_BUILTINS_ARCHIVE_ARCHIVE_H
#define CLEAT_BUILTINS_ARCHIVE_ARCHIVE_H

#include <stddef.h>
#include <stdint.h>

typedef struct ArchiveEntry {
    uint32_t key;          /* offsets count from the end of the index */
    uint32_t pointer_bits; /* 0 serves both sizes */
    uint32_t piece;
    uint32_t piece_size;
} ArchiveEntry;

typedef struct Archive {
    uint32_t count;
    ArchiveEntry entries[]; /* by key, then by pointer_bits */
} Archive;

/* NULL if the library has no function with this key. */
const ArchiveEntry *archive_find(const char *key, unsigned pointer_bits);

const char *archive_bytes(uint32_t offset);

#endif
