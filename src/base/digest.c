/* Digests, with xxHash compiled in so that the driver needs no library for it. */
#include "base/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ENCODED_SIZE = 16 };

Digest digest_of(Bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.length > 0 ? bytes.data : "", bytes.length);
    return (Digest){hash.low64, hash.high64};
}

void wire_put_digest(Text *wire, Digest digest)
{
    wire_put_u64(wire, digest.low);
    wire_put_u64(wire, digest.high);
}

Digest wire_get_digest(WireReader *reader)
{
    uint64_t low = wire_get_u64(reader);
    return (Digest){low, wire_get_u64(reader)};
}

void digest_seal(Text *wire)
{
    wire_put_digest(wire, digest_of(text_bytes(wire)));
}

bool digest_unseal(Bytes *sealed)
{
    if (sealed->length < ENCODED_SIZE)
        return false;
    sealed->length -= ENCODED_SIZE;
    WireReader seal = {.rest = {sealed->data + sealed->length, ENCODED_SIZE}};
    return digests_equal(wire_get_digest(&seal), digest_of(*sealed));
}
