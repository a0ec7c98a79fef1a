// The text of go_asm.h: a package's constants, and the sizes and field offsets of its structs.

import type { PackageState } from "../frontend/check/state.ts";
import { quote } from "../frontend/constant/index.ts";
import { fieldOffsets, sizeOf, under } from "../frontend/types/index.ts";

export function goHeaderOf(pkg: PackageState): string {
  const macros = new Map<string, string | number | bigint>();
  for (const obj of pkg.members.values()) {
    if (obj.kind === "const") {
      const { value } = obj;
      if (value.kind === "int") macros.set(`const_${obj.name}`, value.value);
      else if (value.kind === "bool") macros.set(`const_${obj.name}`, `${value.value}`);
      else if (value.kind === "string") macros.set(`const_${obj.name}`, quote(value.value));
    }
    if (obj.kind !== "typeName" || (obj.type.kind === "named" && obj.type.typeParams.length > 0)) continue;
    const struct = under(obj.type);
    if (struct.kind !== "struct") continue;
    macros.set(`${obj.name}__size`, sizeOf(struct));
    const offsets = fieldOffsets(struct);
    for (const [index, { name }] of struct.fields.entries())
      if (name !== "_") macros.set(`${obj.name}_${name}`, offsets[index]);
  }
  return [...macros].map(([name, value]) => `#define ${name} ${value}\n`).join("");
}
