// Puts a direct call in front of an indirect one, for when the code is that which a profile makes likely. The test
// compares code addresses, since itabs and funcvals are not unique. A wrong guess only takes the indirect call.

import { biases } from "../ssa/bias.ts";
import { splitBlock } from "../ssa/cfg.ts";
import { Exit, type Func, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";
import { type Callees, mayInline } from "./cost.ts";

function addDirectCall(fn: Func, call: Value, callee: string, isSure: boolean): void {
  const { block: head, pos, args } = call;
  const indirect = splitBlock(fn, head, head.values.indexOf(call));
  const results = indirect.values.filter((value) => value.op === Op.Result && value.args[0] === call);
  const join = splitBlock(fn, indirect, 1 + results.length);

  const context = call.op === Op.CallClosure;
  if (context) fn.append(head, Op.NilCheck, Ty.Void, [args[0]], pos);
  const code = context ? fn.append(head, Op.Load, Ty.Ptr, [args[0]], pos) : args[0];
  const guessed = fn.append(head, Op.Addr, Ty.Ptr, [], pos, 0, callee);
  const direct = fn.newBlock(pos);
  indirect.preds = [];
  head.end(Exit.If, [fn.append(head, Op.Eq, Ty.I8, [code, guessed], pos)], [direct, indirect]);
  head.bias = isSure ? biases.sure : 0;
  const copy = fn.append(direct, Op.Call, Ty.Void, args.slice(context ? 0 : 1), pos, 0, {
    ...call.call,
    callee,
    context,
  });
  direct.end(Exit.Jump, [], [join]);

  indirect.values = [call];
  for (const result of results) {
    const arms = [call, copy].map((from) => fn.append(from.block, Op.Result, result.type, [from], pos, result.aux));
    result.become(Op.Phi, arms);
    result.block = join;
  }
  join.values = results.concat(join.values);
}

/** Uses up the calls' guesses, where the callee can be inlined. Reports whether there were any such. */
export function guessCallees(fn: Func, callees: Callees): boolean {
  const calls = fn.blocks.flatMap(({ values }) =>
    values.filter((value) => hasTrait(value.op, Trait.Call) && value.call.guesses !== undefined),
  );
  let isChanged = false;
  for (const call of calls) {
    const { guesses = [], ...info } = call.call;
    call.payload = info;
    for (const { symbols, isSure } of call.op === Op.Call ? [] : guesses) {
      const callee = symbols.find((symbol) => {
        const candidate = callees.candidate(symbol);
        const direct = { ...info, callee: symbol, context: call.op === Op.CallClosure };
        return candidate !== null && mayInline(fn, direct, call.pos, candidate);
      });
      if (callee !== undefined) addDirectCall(fn, call, callee, isSure);
      isChanged ||= callee !== undefined;
    }
  }
  return isChanged;
}
