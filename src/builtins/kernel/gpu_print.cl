/* printf on a GPU: appends the call, with the strings that it points to, to a buffer that the
 * driver prints when the kernel has ended. See abi/gpu.h. */
#include "builtins/types.h"

#include "abi/gpu.h"
#include "abi/service.h"

typedef const global char *String;

static uint size_of_string(String string)
{
    uint size = 1;
    while (*string++ != '\0')
        size++;
    return size;
}

/* Moves past the next conversion, and gives its letter; or 0 at the format's end. */
static char next_conversion(String *format)
{
    bool is_open = false;
    for (char letter; (letter = **format) != '\0';) {
        ++*format;
        bool is_letter = (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
        bool is_modifier = letter == 'h' || letter == 'l' || letter == 'v' || letter == 'z';
        if (letter == '%')
            is_open = !is_open;
        else if (is_open && is_letter && !is_modifier)
            return letter;
    }
    return '\0';
}

/* Gives the string's offset, which was `*end`. Without a record it only moves `*end` on. */
static ServiceWord add_string(global char *record, uint *end, String string)
{
    uint start = *end;
    *end += size_of_string(string);
    for (uint index = start; record != 0 && index < *end; index++)
        record[index] = *string++;
    return start;
}

HELPER uint elements_in(ServiceWord shape)
{
    return shape >> 16 & 0xFF;
}

/* Fills in a record, unless it is NULL, and gives its size. */
static uint write_record(global char *record, private const PrintfCall *call)
{
  private
    const ServiceWord *words = (private const ServiceWord *)(call + 1);
    uint count = 0;
    for (uint argument = 0; argument < call->argument_count; argument++)
        count += 1 + elements_in(words[count]);

    uint end = sizeof(PrintRecord) + sizeof(PrintfCall) + count * sizeof(ServiceWord);
    global PrintfCall *copy = (global PrintfCall *)(record + sizeof(PrintRecord));
    global ServiceWord *copies = (global ServiceWord *)(copy + 1);
    String format = (String)call->format;
    ServiceWord format_offset = add_string(record, &end, format);
    if (record != 0) {
        *copy = (PrintfCall){format_offset, call->argument_count};
        for (uint index = 0; index < count; index++)
            copies[index] = words[index];
    }
    for (uint index = 0; index < count; index += 1 + elements_in(words[index])) {
        if (next_conversion(&format) != 's' || (words[index] & 0xFF) != PRINTF_POINTER ||
            words[index + 1] == 0)
            continue;
        ServiceWord offset = add_string(record, &end, (String)words[index + 1]);
        if (record != 0) {
            copies[index] |= PRINT_IS_OFFSET;
            copies[index + 1] = offset;
        }
    }
    return (end + sizeof(ServiceWord) - 1) & -sizeof(ServiceWord);
}

/* Once a call finds no room, so do all later ones, and the records have no gap. */
long __gpu_print(global PrintBuffer *buffer, private const PrintfCall *call)
{
    uint size = write_record(0, call);
    ulong start = __atomic_fetch_add(&buffer->used, size, __ATOMIC_RELAXED);
    global char *record = (global char *)(buffer + 1) + start;
    bool fits = start + size <= GPU_PRINT_BYTES;
    if (start < GPU_PRINT_BYTES)
        ((global PrintRecord *)record)->size = size;
    if (!fits) {
        __atomic_fetch_add(&buffer->lost, 1, __ATOMIC_RELAXED);
        return -1;
    }
    write_record(record, call);
    return 0;
}
