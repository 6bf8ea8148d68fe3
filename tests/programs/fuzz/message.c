/* Fuzzes requests and replies. Whatever decodes must encode to as many bytes, or fewer where a
 * string held a NUL. */
#include "abi/message.h"
#include "programs/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {(const char *)data, size};
    Text again = {0};
    Request request;
    if (request_decode(input, &request)) {
        request_encode(&request, &again);
        request_free(&request);
        require(again.length <= size && request_decode(text_bytes(&again), &request));
        request_free(&request);
    }
    text_truncate(&again, 0);
    Reply reply;
    if (reply_decode(input, &reply)) {
        reply_encode(&reply, &again);
        reply_free(&reply);
        require(again.length <= size && reply_decode(text_bytes(&again), &reply));
        reply_free(&reply);
    }
    text_free(&again);
    return 0;
}
