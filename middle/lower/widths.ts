// Code for each width of package simd's vectors. A function whose signature reaches a portable vector has only a copy for
// each width. One that mentions them only in its body keeps its own symbol too, which calls the copy that is in use.

import { walkSyntax } from "../../frontend/syntax/walk.ts";
import { simdBehind, type Width, widthsOf } from "../../frontend/types/index.ts";
import type { Package } from "../../frontend/types/objects.ts";
import { boolType, intType } from "../metadata/kinds.ts";
import { Op } from "../ssa/ops.ts";
import type { Builder } from "./builder.ts";
import { functionSymbol } from "./function.ts";
import type { Symbols } from "./symbols.ts";

const mostBits = { amd64: 512, arm64: 128 };

/** None without the package. */
export const widthsFor = ({ arch }: Symbols, simd: Package | null): readonly Width[] =>
  simd === null ? [] : widthsOf(simd, mostBits[arch]);

/** Package simd, if a name in the syntax has a type that reaches a portable vector. Any such value comes from a name. */
export function simdInSyntax(pkg: Package | null, root: object): Package | null {
  let simd: Package | null = null;
  if (!pkg?.importsSimd) return null;
  walkSyntax(root, (node) => {
    if (node.kind === "Ident" && node.obj !== null && "type" in node.obj) simd ??= simdBehind(node.obj.type);
    return simd === null;
  });
  return simd;
}

/** Runs `emit` in a branch for each width, and goes on after those that it does not end. */
export function branchOnWidth(b: Builder, widths: readonly Width[], emit: (width: Width) => void): void {
  const ask = (name: string, type: typeof intType) => {
    const fn = widths[0].simd.lookup(name);
    if (fn?.kind !== "func") throw new Error(`package simd has no ${name}`);
    return b.call(Op.Call, functionSymbol(b.symbols, fn, [], null), [], [type])[0].parts[0];
  };
  const bits = ask("VectorBits", intType);
  const join = b.newBlock();
  for (const width of widths) {
    const others = b.newBlock();
    // Emulated vectors have 128 bits too.
    if (width.bits > 128) b.require(b.test(Op.Eq, bits, b.int(width.bits)), others);
    else if (width.bits === 128) b.require(b.not(ask("Emulated", boolType)), others, 1);
    emit(width);
    b.jump(join);
    b.enter(others);
  }
  b.enter(join);
}
