// amd64's instructions on general registers. Most are AT&T's, in capitals and with the same order of operands.

import { runtimeStructs } from "../../abi/runtime.ts";
import type { Instruction, Operand } from "../operands.ts";
import { isGeneral, isInBank, type Printer, type Size, sizes } from "./operands.ts";

const wordsOf = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** With B, W, L or Q after them, which is the size of every operand. */
const sized = wordsOf(`
  ADC ADCX ADD ADOX AND ANDN BEXTR BLSI BLSMSK BLSR BSF BSR BSWAP BZHI CMP CMPXCHG DEC DIV IDIV IMUL INC LEA LZCNT MOV
  MOVBE MOVNTI MUL MULX NEG NOP NOT OR PDEP PEXT POP POPCNT PUSH SARX SBB SHLX SHRX SUB
  TEST TZCNT XADD XCHG XOR
`);
/** Likewise, but an immediate or a count in CL is a byte. */
const counted = wordsOf("BT BTC BTR BTS RCL RCR ROL ROR RORX SAL SAR SHL SHR");

/** These take no register, and have their usual names. */
const plain = wordsOf(`
  CLAC CLC CLD CLDEMOTE CLFLUSH CLFLUSHOPT CLI CLTS CLWB CMC CMPXCHG16B CMPXCHG8B CPUID EMMS ENDBR64 FXRSTOR FXRSTOR64
  FXSAVE FXSAVE64 HLT INT INVD INVLPG IRETL IRETQ IRETW LAHF LDMXCSR LEAVEQ LFENCE LGDT LIDT MFENCE MONITOR MWAIT PAUSE
  POPFQ POPFW PREFETCHNTA PREFETCHT0 PREFETCHT1 PREFETCHT2 PUSHFQ PUSHFW RDMSR RDPKRU RDPMC RDTSC RDTSCP RSM SAHF SFENCE
  SGDT SIDT STAC STC STD STI STMXCSR SWAPGS SYSCALL SYSENTER UD2 WAIT WBINVD WRMSR WRPKRU XABORT XEND XGETBV XRSTOR
  XRSTOR64 XRSTORS XRSTORS64 XSAVE XSAVE64 XSAVEC XSAVEC64 XSAVEOPT XSAVEOPT64 XSAVES XSAVES64 XSETBV XTEST
`);
const stringOperation = /^(CMPS|INS|LODS|MOVS|OUTS|SCAS|STOS)[BWLQ]$/;

const renamed = new Map([
  ["CBW", "cbtw"],
  ["CDQ", "cltd"],
  ["CDQE", "cltq"],
  ["CQO", "cqto"],
  ["CWD", "cwtd"],
  ["CWDE", "cwtl"],
  ["UNDEF", "ud2"],
  ["XLAT", "xlatb"],
  // A prefix is a statement of its own.
  ["LOCK", ".byte 0xf0"],
  ["REP", ".byte 0xf3"],
  ["REPN", ".byte 0xf2"],
  ["XACQUIRE", ".byte 0xf2"],
  ["XRELEASE", ".byte 0xf3"],
]);

const goConditions = "EQ:e LT:l GT:g CS:b LO:b CC:ae HS:ae HI:a LS:be MI:s PL:ns OS:o OC:no PS:p PC:np";
const conditions = new Map(goConditions.split(" ").map((pair) => pair.split(":") as [string, string]));

/** Go's name for a condition, or Intel's. */
export const conditionNamed = (name: string): string | undefined =>
  conditions.get(name) ?? (/^(N?([ABGL]E?|[CEOPSZ])|P[EO])$/.test(name) ? name.toLowerCase() : undefined);

const letterOf = (size: Size): string => "bwlq"[Math.log2(size)];

/** Leaves the running goroutine in a register, or with `isSlot` the address of the word that holds it. */
export function loadGoroutine({ out }: Pick<Printer, "out">, register: string, isSlot = false): void {
  out.line("movq", "fv_thread@gottpoff(%rip)", register);
  out.line("movq", `%fs:(${register})`, register);
  out.line(isSlot ? "leaq" : "movq", `${runtimeStructs.m.current}(${register})`, register);
}

/** Tells whether it was one of the moves that are not AT&T's `mov`. */
function translateOddMove(p: Printer, size: Size, [from, to]: readonly Operand[]): boolean {
  const { out } = p;
  const target = isGeneral(to) ? p.operand(to, size) : null;
  if (isInBank(from, "XM") || isInBank(to, "XM")) {
    if (from.kind === "integer" && from.value === 0n) out.line("pxor", p.operand(to, 8), p.operand(to, 8));
    else out.line(size === 8 ? "movq" : "movd", p.operand(from, size), p.operand(to, size));
  } else if (target === null) return false;
  else if (from.kind === "address") out.line(`lea${letterOf(size)}`, p.memory(from), target);
  else if (from.kind === "register" && from.name === "TLS") loadGoroutine(p, target, true);
  else if (from.kind === "memory" && from.base === "TLS" && from.offset === 0n) loadGoroutine(p, target);
  else if (from.kind === "integer" && size === 8 && from.value >> 31n === 1n)
    out.line("movl", `$${from.value}`, p.operand(to, 4));
  else return false;
  return true;
}

function translateSized(p: Printer, stem: string, size: Size, operands: readonly Operand[]): void {
  if (stem === "MOV" && operands.length === 2 && translateOddMove(p, size, operands)) return;
  const spelt = operands.map((operand) => p.operand(operand, size));
  const [first] = operands;
  if (counted.has(stem) && first?.kind === "integer") spelt[0] = `$${first.value & 0xffn}`;
  else if (counted.has(stem) && !/^(BT|RORX)/.test(stem) && operands.length > 1) spelt[0] = p.operand(first, 1);
  const isDouble = /^SH[LR]$/.test(stem) && operands.length === 3;
  p.out.line(
    stem.toLowerCase() + (isDouble ? "d" : "") + letterOf(size),
    ...(stem === "CMP" ? spelt.reverse() : spelt),
  );
}

/** Tells whether it knows the instruction. */
export function translateInteger(p: Printer, { name, operands }: Instruction): boolean {
  const print = (mnemonic: string, ...widths: Size[]): true => {
    p.out.line(mnemonic, ...operands.map((operand, at) => p.operand(operand, widths[at] ?? widths[0] ?? 8)));
    return true;
  };
  const known = name
    .replace(/^MOVD$/, "MOVQ")
    .replace(/^IMUL3/, "IMUL")
    .replace(/^(MOVBE([WLQ]))\2$/, "$1");
  const [stem, size] = [known.slice(0, -1), sizes[known.slice(-1)]];
  if (plain.has(name) || (stringOperation.test(name) && operands.length === 0)) return print(name.toLowerCase());
  if (renamed.has(name) && operands.length === 0) return print(renamed.get(name) ?? "");
  if (size !== undefined && (sized.has(stem) || counted.has(stem))) {
    translateSized(p, stem, size, operands);
    return true;
  }
  if (stem === "CRC32") return print(name.toLowerCase(), size, size === 8 ? 8 : 4);
  if (/^(RDRAND|RDSEED|(RD|WR)[FG]SBASE|LAR|LSL)$/.test(stem) && size !== undefined)
    return print(stem.toLowerCase(), size);
  if (name === "TPAUSE" || name === "UMWAIT") return print(name.toLowerCase(), 4);
  if (name === "RDPID" || name === "UMONITOR") return print(name.toLowerCase());
  if (name === "MOVLQZX") return print("movl", 4);
  const [, from, to, sign] = /^MOV([BWL])([WLQ])([SZ])X$/.exec(name) ?? [];
  if (sign !== undefined) return print(`mov${sign}${from}${to}`.toLowerCase(), sizes[from], sizes[to]);
  const [, width, test = ""] = /^(?:SET|CMOV([WLQ]))(\w+)$/.exec(name) ?? [];
  const condition = conditionNamed(test);
  if (condition === undefined) return false;
  return width === undefined ? print(`set${condition}`, 1) : print(`cmov${condition}`, sizes[width]);
}
