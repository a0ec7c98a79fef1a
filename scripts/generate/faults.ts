// Mistakes that one might really make in the compiler, each as an edit of its source. planted-faults.ts tries them.

import type { Fault } from "../planting.ts";

export const faults: readonly Fault[] = [
  {
    name: "a reassigned variable is captured by value",
    file: "middle/closures/captures.ts",
    right: " && this.reassigned === 0",
    wrong: "",
  },
  {
    name: "a variable whose address is taken is captured by value",
    file: "middle/closures/captures.ts",
    right: "this.addressTaken === 0 && this.reassigned",
    wrong: "this.reassigned",
  },
  {
    name: "a range has one variable for all iterations",
    file: "middle/lower/loops.ts",
    right: "!define || f.declaration.hasPerIterationVariables(pos)",
    wrong: "!define",
  },
  {
    name: "slice bounds are read after a later call",
    file: "middle/lower/order.ts",
    right: "pinUnlessName(f, bound);",
    wrong: "",
  },
  {
    name: "a truncated extension always extends with zeros",
    file: "middle/passes/integer-rules.ts",
    right: "? Op.Truncate : a.op",
    wrong: "? Op.Truncate : Op.ZeroExtend",
  },
  {
    name: "narrow signed division extends with zeros",
    file: "middle/passes/division-rules.ts",
    right: "isSigned ? Op.SignExtend : Op.ZeroExtend",
    wrong: "Op.ZeroExtend",
  },
  {
    name: "a narrow load is reused after a branch or loop that may store there",
    file: "middle/passes/forward-loads.ts",
    right: "for (const value of block.values) forget(known, value, aliases);",
    wrong:
      "for (const value of block.values) if (value.op !== Op.Store || ![Ty.I8, Ty.I16, Ty.I32].includes(value.args[1].type)) forget(known, value, aliases);",
  },
  {
    name: "a copy by vectors of a size that is not whole words leaves out its tail",
    file: "backend/select/block-moves.ts",
    right: "Math.ceil(size / width)",
    wrong: "(width === 16 && size % 4 !== 0 ? Math.floor : Math.ceil)(size / width)",
  },
  {
    name: "a narrow unsigned value is shifted right without clearing the bits above it",
    file: "backend-amd64/integers.ts",
    right: "value.op === Op.ShrU && !hasClearUpperBits(value.args[0])",
    wrong: "value.op === Op.ShrU && !hasClearUpperBits(value.args[0]) && size === 8",
    arch: "amd64",
  },
  {
    name: "a narrow value is taken to be extended already in a signed comparison",
    file: "backend-arm64/conditions.ts",
    right: "(!signed && s.target.selection.clearsUpperBits(a))",
    wrong: "s.target.selection.clearsUpperBits(a)",
    arch: "arm64",
  },
];
