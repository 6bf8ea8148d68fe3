/* The libFuzzer target of the report reader, and of the printers and the doctor's rules behind it.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "info/invariants.h"
#include "inspect/doctor/patient.h"
#include "inspect/doctor/verdict.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void consult_doctor(const char *bytes, size_t count)
{
    Reading reading = {0};
    Patient patient = {0};
    if (read_report_bytes(bytes, count, &reading) &&
        patient_from_reading(&patient, &reading, NULL) == NULL) {
        Diagnosis diagnosis = diagnose(&patient.machine, &patient.report);
        Verdict verdict = verdict_reach(&diagnosis, &(Requirements){0});
        json_decref(verdict_json(&verdict));
        verdict_free(&verdict);
        diagnosis_free(&diagnosis);
    }
    patient_free(&patient);
    reading_free(&reading);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *broken = find_broken_invariant((const char *)data, size);
    if (broken != NULL) {
        fprintf(stderr, "%s\n", broken);
        abort();
    }
    consult_doctor((const char *)data, size);
    return 0;
}
