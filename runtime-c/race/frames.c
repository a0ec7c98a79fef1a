// Names the frames of a race's report, from the tables in docs/runtime-interface.md. The detector holds its locks
// meanwhile, so this cannot be Go.
#include "race/race.h"

struct function {
  uint32_t entry, limit, scope, line, rows, row_count, frame_map;
};
struct row {
  uint32_t address, line, scope;
};
struct scope {
  uint32_t name, file, flags, caller, call_line;
};

extern const struct function __start_fv_funcs[], __stop_fv_funcs[];

static const void *at(uintptr_t address) { return (const void *)address; }

// As in Go, the top 16 bits of a program counter say how many inlined calls to skip.
void fv_race_describe(struct frame_answer *answer) {
  uint32_t pc = answer->pc;
  const struct function *f = __start_fv_funcs;
  for (size_t count = __stop_fv_funcs - f; count > 1; count -= count / 2)
    if (f[count / 2].entry <= pc) f += count / 2;
  *answer = (struct frame_answer){answer->pc, "??", "-", 0, pc, true};
  if (pc < f->entry || pc >= f->limit) return;

  struct row found = {0, f->line, f->scope};
  const struct row *rows = at(f->rows);
  for (uint32_t i = 0; i < f->row_count && rows[i].address <= pc; i++) found = rows[i];
  const struct scope *scope = at(found.scope);
  uintptr_t depth = 0;
  for (; scope->caller && (depth < answer->pc >> 48 || scope->flags & SCOPE_IS_WRAPPER); depth++) {
    found.line = scope->call_line;
    scope = at(scope->caller);
  }
  uintptr_t next = scope->caller ? (depth + 1) << 48 | pc : answer->pc;
  *answer = (struct frame_answer){next, at(scope->name), at(scope->file), found.line, pc - f->entry, true};
}
