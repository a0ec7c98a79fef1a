// The vDSO is the small library that the kernel maps into every process. With it, telling the time and getting random
// bytes need no system call.
#include "os.h"

#if defined(__x86_64__)
enum { SYS_CLOCK_GETTIME = 228 };
static const char clock_symbol[] = "__vdso_clock_gettime", random_symbol[] = "__vdso_getrandom";
#else
enum { SYS_CLOCK_GETTIME = 113 };
static const char clock_symbol[] = "__kernel_clock_gettime", random_symbol[] = "__kernel_getrandom";
#endif

enum { SECTION_DYNAMIC_SYMBOLS = 11, SEGMENT_LOAD = 1 };

struct elf_header {
  uint8_t identity[16];
  uint16_t type, machine;
  uint32_t version;
  uint64_t entry, segments, sections;
  uint32_t flags;
  uint16_t size, segment_size, segment_count, section_size, section_count, section_names;
};

struct elf_segment {
  uint32_t type, flags;
  uint64_t offset, address, physical_address, file_size, memory_size, alignment;
};

struct elf_section {
  uint32_t name, type;
  uint64_t flags, address, offset, size;
  uint32_t link, info;
  uint64_t alignment, entry_size;
};

struct elf_symbol {
  uint32_t name;
  uint8_t info, other;
  uint16_t section;
  uint64_t value, size;
};

typedef int clock_reader(int clock, int64_t time[2]);

static int read_by_system_call(int clock, int64_t time[2]) {
  return fv_syscall(SYS_CLOCK_GETTIME, clock, (long)time, 0, 0, 0, 0);
}

static clock_reader *read_clock = read_by_system_call;

// Since Linux 6.11.
typedef intptr_t random_reader(void *bytes, size_t size, unsigned flags, void *state, size_t state_size);
static random_reader *read_random;

static bool same_text(const char *a, const char *b) {
  for (; *a == *b; a++, b++)
    if (!*a) return true;
  return false;
}

// What to add to a symbol's value to get its address.
static uintptr_t load_bias(uintptr_t image) {
  const struct elf_header *header = (void *)image;
  const struct elf_segment *segment = (void *)(image + header->segments);
  while (segment->type != SEGMENT_LOAD) segment++;
  return image + segment->offset - segment->address;
}

// The kernel maps the whole file, section table included.
void fv_vdso_init(uintptr_t image) {
  const struct elf_header *header = (void *)image;
  const struct elf_section *sections = (void *)(image + header->sections);
  for (size_t i = 0; i < header->section_count; i++) {
    if (sections[i].type != SECTION_DYNAMIC_SYMBOLS) continue;
    const struct elf_symbol *symbols = (void *)(image + sections[i].offset);
    const char *names = (void *)(image + sections[sections[i].link].offset);
    for (size_t j = 0; j < sections[i].size / sizeof *symbols; j++) {
      uintptr_t address = load_bias(image) + symbols[j].value;
      if (same_text(names + symbols[j].name, clock_symbol)) read_clock = (clock_reader *)address;
      if (same_text(names + symbols[j].name, random_symbol)) read_random = (random_reader *)address;
    }
  }
}

int64_t fv_clock(int32_t clock) {
  int64_t time[2];
  if (read_clock(clock, time) < 0) fv_die("runtime: cannot read the clock");
  return time[0] * 1000000000 + time[1];
}

// Mirrored in runtime-go/system/rand.go. One thread at a time may use it.
struct random_state {
  void *address;
  size_t size;
};

// Gives the count of bytes or a negated errno, as the system call does; or INTPTR_MIN if that must be made instead.
intptr_t fv_vdso_random(struct random_state *state, void *bytes, size_t size, uint32_t flags) {
  if (!state->address) {
    // This call asks how the state is to be mapped. The kernel wipes it in a child of a fork.
    struct { uint32_t size, protection, flags, reserved[13]; } wanted;
    if (!read_random || read_random(NULL, 0, 0, &wanted, SIZE_MAX) != 0) return INTPTR_MIN;
    long address = fv_try_mapping(wanted.size, wanted.protection, wanted.flags);
    if (address < 0) return INTPTR_MIN;
    *state = (struct random_state){(void *)address, wanted.size};
  }
  return read_random(bytes, size, flags, state->address, state->size);
}
