// Reads the clocks through the vDSO, the small library that the kernel maps into every process, so that
// telling the time needs no system call.
#include "os.h"

#if defined(__x86_64__)
enum { SYS_CLOCK_GETTIME = 228 };
static const char clock_symbol[] = "__vdso_clock_gettime";
#else
enum { SYS_CLOCK_GETTIME = 113 };
static const char clock_symbol[] = "__kernel_clock_gettime";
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
void fv_clock_init(uintptr_t image) {
  const struct elf_header *header = (void *)image;
  const struct elf_section *sections = (void *)(image + header->sections);
  for (size_t i = 0; i < header->section_count; i++) {
    if (sections[i].type != SECTION_DYNAMIC_SYMBOLS) continue;
    const struct elf_symbol *symbols = (void *)(image + sections[i].offset);
    const char *names = (void *)(image + sections[sections[i].link].offset);
    for (size_t j = 0; j < sections[i].size / sizeof *symbols; j++)
      if (same_text(names + symbols[j].name, clock_symbol))
        read_clock = (clock_reader *)(load_bias(image) + symbols[j].value);
  }
}

int64_t fv_clock(int32_t clock) {
  int64_t time[2];
  if (read_clock(clock, time) < 0) fv_die("runtime: cannot read the clock");
  return time[0] * 1000000000 + time[1];
}
