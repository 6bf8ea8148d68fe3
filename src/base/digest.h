/* 128-bit digests (XXH3), for checksums and cache keys. They detect accidents, not attacks. */
#ifndef CLEAT_BASE_DIGEST_H
#define CLEAT_BASE_DIGEST_H

#include "base/wire.h"

typedef struct Digest {
    uint64_t low;
    uint64_t high;
} Digest;

Digest digest_of(Bytes bytes);

static inline bool digests_equal(Digest left, Digest right)
{
    return left.low == right.low && left.high == right.high;
}

void wire_put_digest(Text *wire, Digest digest);
Digest wire_get_digest(WireReader *reader);

/* Appends the digest of everything in `wire`. */
void digest_seal(Text *wire);

/* Checks what digest_seal appended, and removes it from the view. */
bool digest_unseal(Bytes *sealed);

#endif
