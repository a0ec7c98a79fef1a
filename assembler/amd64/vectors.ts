// SSE, AVX and AVX-512. Their names are known here by family, and the system assembler has the last word on each.

import { floatBits, type Instruction, type Operand } from "../operands.ts";
import { isInBank, type Printer } from "./operands.ts";

const families = /^(V|K|P|CVT|AES|SHA|GF2P8|MOV|MASKMOV|LDDQU$|MPSADBW$|\w+[PS][SD]$)/;

/** Go's older names say L for 32 bits and O for 128. */
const renamings: readonly (readonly [RegExp, string])[] = [
  [/^MOVOA?$/, "MOVDQA"],
  [/^(MASKMOV|MOV)OU$/, "$1DQU"],
  [/^MOVNTO$/, "MOVNTDQ"],
  [/^MOVQOZX$/, "MOVQ"],
  [/^(PSLL|PSRL)O$/, "$1DQ"],
  [/^(PADD|PSUB|PCMPEQ|PCMPGT|PSLL|PSRL|PSRA|PSHUF|PMADDW|PUNPCK[HL]W)L$/, "$1D"],
  [/^(PUNPCK[HL]|PMULU)LQ$/, "$1DQ"],
  [/^PACKSSLW$/, "PACKSSDW"],
  [/^CVTPL2(P[SD])$/, "CVTDQ2$1"],
  [/^(CVTT?P[SD]2)PL$/, "$1DQ"],
  [/^CVTS([LQ])2(S[SD])$/, "CVTSI2$2$1"],
  [/^(CVTT?S[SD]2S)[LQ]$/, "$1I"],
  [/^(VCVTT?S[SD]2U?SI)[LQ]$/, "$1"],
];

const spellings = new Map<string, string>();

function spellingOf(name: string): string {
  let spelt = spellings.get(name);
  if (spelt === undefined) {
    const renaming = renamings.find(([pattern]) => pattern.test(name));
    spelt = (renaming === undefined ? name : name.replace(...renaming)).toLowerCase();
    spellings.set(name, spelt);
  }
  return spelt;
}

const vectorBytes: Readonly<Record<string, number>> = { X: 16, Y: 32, Z: 64 };

/** How many elements a broadcast fills. */
function broadcastCount(name: string, operands: readonly Operand[]): number {
  const widest = Math.max(...operands.map((each) => (each.kind === "register" && vectorBytes[each.name[0]]) || 0));
  const [, stem, letter] = /^(.*?)((?<=P[SD]|DQ)[XYZ])?$/.exec(name) ?? [];
  const stated = vectorBytes[letter];
  const [, from, to] = /^VCVTT?(\w+)2(\w+)$/.exec(stem) ?? [];
  if (from === undefined) {
    const isWide = /(PD|Q|QB|64X2)$/.test(stem) && !/UNPCK[HL]DQ$/.test(stem);
    return (stated ?? widest) / (isWide ? 8 : 4);
  }
  const [isFromWide, isToWide] = [from, to].map((type) => /PD|QQ/.test(type));
  if (isFromWide && !isToWide) return (stated ?? 64) / 8;
  return widest / (isToWide ? 8 : 4);
}

/** Tells whether it may be such an instruction. */
export function translateVector(p: Printer, { name, suffixes, operands: given }: Instruction): boolean {
  if (
    !families.test(name) ||
    !(given.some((operand) => isInBank(operand, "XYZKM")) || /^V(ZERO|\w+MXCSR)|CVT/.test(name))
  )
    return false;
  const { out } = p;
  const operands = [...given];
  const hasMask = name[0] === "V" && operands.length > 2 && isInBank(operands.at(-2), "K");
  let [mask] = hasMask ? operands.splice(-2, 1) : [];
  if (/^V(GATHER|SCATTER)PF/.test(name)) [mask] = operands.splice(0, 1);
  if (/^CMP[PS][SD]$/.test(name)) {
    // The predicate comes last, and may lack its $.
    const [last] = operands.splice(-1);
    operands.unshift(last.kind === "memory" && last.base === null ? { kind: "integer", value: last.offset } : last);
  }

  const generalSize = /Q$|^CVTSQ2/.test(name) ? 8 : 4;
  const spelt = operands.map((operand) => {
    if (operand.kind === "integer") return `$${operand.value & 0xffn}`;
    if (operand.kind !== "float") return p.operand(operand, generalSize);
    return `${out.literal(floatBits(operand.value, name.endsWith("SS") ? 4 : 8))}(%rip)`;
  });
  if (mask !== undefined) spelt[spelt.length - 1] += `{${p.operand(mask, 8)}}`;
  for (const suffix of suffixes.toSorted((a, b) => Number(a.endsWith("SAE")) - Number(b.endsWith("SAE")))) {
    const memory = operands.findIndex(({ kind }) => kind === "memory");
    if (suffix === "Z") spelt[spelt.length - 1] += "{z}";
    else if (suffix === "BCST" && memory >= 0) spelt[memory] += `{1to${broadcastCount(name, operands)}}`;
    else if (/^(R[NUDZ]_)?SAE$/.test(suffix)) {
      const firstVector = operands.findIndex((operand) => isInBank(operand, "XYZ"));
      spelt.splice(firstVector, 0, `{${suffix.toLowerCase().replace("_", "-")}}`);
    } else out.fail(`invalid suffix ${suffix}`);
  }
  out.line(spellingOf(name), ...spelt);
  return true;
}
