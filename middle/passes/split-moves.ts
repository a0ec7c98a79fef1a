// A small array lives in memory only because it is copied whole. Where it is otherwise used a word at a time, at known
// places, the copies become loads and stores, and promotion can then keep it in registers.

import { pointerWords } from "../metadata/shape.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { isWatch, Op, sizeOfTy, Ty } from "../ssa/ops.ts";

const mostWords = 4;

const isSmall = ({ op, alloc }: Value): boolean =>
  op === Op.Alloc && !alloc.pinned && alloc.layout.size % 8 === 0 && alloc.layout.size <= 8 * mostWords;

/** For each object that can be promoted once its copies are split: the types that its words are used as. */
function findWordTypes(fn: Func): Map<Value, Ty[]> {
  const objects = new Map<Value, Ty[]>();
  const moves = fn.blocks.flatMap(({ values }) => values.filter(({ op }) => op === Op.Move));
  for (const { args } of moves) for (const arg of args) if (isSmall(arg)) objects.set(arg, []);
  if (objects.size === 0) return objects;
  const fits = (user: Value, object: Value, index: number, types: Ty[]): boolean => {
    const { op, aux } = user;
    if (op === Op.Move || op === Op.Zero) return user.layout.size === object.alloc.layout.size;
    if (op === Op.NilCheck || isWatch(op)) return true;
    if (index !== 0 || (op !== Op.Load && op !== Op.Store)) return false;
    const { type } = op === Op.Load ? user : user.args[1];
    if (sizeOfTy(type) !== 8 || aux % 8 !== 0 || aux < 0 || aux >= object.alloc.layout.size) return false;
    types[aux / 8] ??= type;
    return types[aux / 8] === type && (type === Ty.Ptr) === pointerWords(object.alloc.layout, 0).includes(aux / 8);
  };
  for (const block of fn.blocks) {
    for (const control of block.controls) objects.delete(control);
    for (const user of block.values) {
      for (const [index, arg] of user.args.entries()) {
        const types = arg.op === Op.Alloc ? objects.get(arg) : undefined;
        if (types !== undefined && !fits(user, arg, index, types)) objects.delete(arg);
      }
    }
  }
  return objects;
}

/** Reports whether it split any. */
export function splitMoves(fn: Func): boolean {
  const objects = findWordTypes(fn);
  if (objects.size === 0) return false;
  for (const block of fn.blocks) {
    for (const value of block.values.splice(0)) {
      if (value.op !== Op.Move || !value.args.some((arg) => objects.has(arg))) {
        block.values.push(value);
        continue;
      }
      const { args, pos, layout } = value;
      const pointers = pointerWords(layout, 0);
      const words = Array.from({ length: layout.size / 8 }, (_, word) => {
        const [to, from] = args.map((arg) => {
          const types = objects.get(arg);
          return types && (pointers.includes(word) ? Ty.Ptr : types[word] === Ty.F64 ? Ty.F64 : Ty.I64);
        });
        const loaded = fn.append(block, Op.Load, from ?? to ?? Ty.I64, [args[1]], pos, 8 * word);
        return to === undefined || to === loaded.type ? loaded : fn.append(block, Op.Bitcast, to, [loaded], pos);
      });
      for (const [word, stored] of words.entries())
        fn.append(block, Op.Store, Ty.Void, [args[0], stored], pos, 8 * word);
    }
  }
  return true;
}
