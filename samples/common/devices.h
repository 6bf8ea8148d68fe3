/* Choosing the device that a sample runs on. */
#ifndef SAMPLES_COMMON_DEVICES_H
#define SAMPLES_COMMON_DEVICES_H

#include "common/sample.h"

typedef struct Device {
    cl_device_id id;
    cl_device_type type;
    int platform, index;
    char name[256];
} Device;

/* The first device that fits the flags and meets the need. If there is none, ends the program with
 * a message that says what is missing and which device has it. */
Device choose_device(const Options *options, Need need);

#endif
