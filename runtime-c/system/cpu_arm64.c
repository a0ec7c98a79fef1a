// The registers that describe the processor, for internal/cpu and golang.org/x/sys/cpu. Linux emulates the reads when
// it reports HWCAP_CPUID.

#include <stdint.h>

#define READER(name, register)                       \
  uint64_t name(void) {                              \
    uint64_t value;                                  \
    __asm__ volatile("mrs %0, " register : "=r"(value)); \
    return value;                                    \
  }

READER(fv_midr, "midr_el1")
READER(fv_isar0, "id_aa64isar0_el1")
READER(fv_isar1, "id_aa64isar1_el1")
READER(fv_pfr0, "id_aa64pfr0_el1")
READER(fv_zfr0, "s3_0_c0_c4_4") // id_aa64zfr0_el1, a name that assemblers know only with SVE

// The register of data-independent timing, by a name that assemblers know without Armv8.4. Callers check for the feature.
#define DIT "s3_3_c4_c2_5"
READER(fv_read_dit, DIT)

// The barriers keep later instructions from running ahead with the old setting.
void fv_write_dit(uint64_t value) { __asm__ volatile("msr " DIT ", %0\n dsb nsh\n isb" : : "r"(value) : "memory"); }
