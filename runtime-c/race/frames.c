// Names the frames of a race's report, from the tables in docs/runtime-interface.md. The detector holds its locks
// meanwhile, so this cannot be Go.
#include "race/race.h"

struct function {
  uint32_t entry, limit, scope, line, groups, group_count, frame_map;
};
struct row_group {
  uint32_t address, rows;
};
struct scope {
  uint32_t name, file, flags : 5, distance_high : 7, first_line : 20, distance_low : 12, call_line : 20;
};

static size_t distance_to_caller(const struct scope *s) { return (size_t)s->distance_high << 12 | s->distance_low; }

extern const struct function __start_fv_funcs[], __stop_fv_funcs[];

static const void *at(uintptr_t address) { return (const void *)address; }

static uint64_t read_number(const uint8_t **p) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    number |= (uint64_t)(**p & 0x7f) << shift;
    if (*(*p)++ < 0x80) return number;
  }
}

static const struct scope *row_at(const struct function *f, uint32_t pc, uint32_t *line) {
  const struct row_group *groups = at(f->groups);
  struct row_group group = {f->entry, f->groups + f->group_count * sizeof group};
  for (uint32_t i = 0; i < f->group_count && groups[i].address <= pc; i++) group = groups[i];
  const uint8_t *p = at(group.rows);
  uint64_t number = 0;
  *line = f->line;
  for (uint64_t count = read_number(&p); count > 0 && (group.address += read_number(&p)) <= pc; count--) {
    uint64_t step = read_number(&p);
    *line += step >> 2 ^ -(step >> 1 & 1);
    if (step & 1) number = read_number(&p);
  }
  return (const struct scope *)at(f->scope) + number;
}

// As in Go, the top 16 bits of a program counter say how many inlined calls to skip.
void fv_race_describe(struct frame_answer *answer) {
  uint32_t pc = answer->pc;
  const struct function *f = __start_fv_funcs;
  for (size_t count = __stop_fv_funcs - f; count > 1; count -= count / 2)
    if (f[count / 2].entry <= pc) f += count / 2;
  *answer = (struct frame_answer){answer->pc, "??", "-", 0, pc, true};
  if (pc < f->entry || pc >= f->limit) return;

  uint32_t line;
  const struct scope *scope = row_at(f, pc, &line);
  uintptr_t depth = 0;
  for (; distance_to_caller(scope) && (depth < answer->pc >> 48 || scope->flags & SCOPE_IS_WRAPPER); depth++) {
    line = scope->call_line;
    scope -= distance_to_caller(scope);
  }
  uintptr_t next = distance_to_caller(scope) ? (depth + 1) << 48 | pc : answer->pc;
  *answer = (struct frame_answer){next, at(scope->name), at(scope->file), line, pc - f->entry, true};
}
