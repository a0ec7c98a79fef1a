// The kinds of DWARF 4 entry that the compiler writes. Every unit has the same table of abbreviations, so an entry may
// be written before it is known which unit will hold it.

const at = {
  location: 0x02,
  name: 0x03,
  byteSize: 0x0b,
  lineTable: 0x10,
  lowPc: 0x11,
  highPc: 0x12,
  language: 0x13,
  count: 0x37,
  memberLocation: 0x38,
  encoding: 0x3e,
  external: 0x3f,
  frameBase: 0x40,
  type: 0x49,
  ranges: 0x55,
  // Go's own, by which Delve knows its types.
  goKind: 0x2900,
  goKey: 0x2901,
  goElem: 0x2902,
  goRuntimeType: 0x2904,
};

const form = {
  address: 0x01,
  data2: 0x05,
  data4: 0x06,
  data8: 0x07,
  string: 0x08,
  data1: 0x0b,
  reference: 0x10,
  offset: 0x17,
  expression: 0x18,
  present: 0x19,
};

const name = [at.name, form.string];
const type = [at.type, form.reference];
const size = [at.byteSize, form.data8];
const kind = [at.goKind, form.data1];
const elem = [at.goElem, form.reference];
const location = [at.location, form.expression];
const start = [at.lowPc, form.address];
const code = [...name, ...start, at.highPc, form.data4, at.external, form.present];

/** The tag, whether it has children, and then each attribute with its form. */
const abbreviations = {
  unit: [0x11, 1, ...name, at.lineTable, form.offset, ...start, at.highPc, form.address, at.language, form.data2],
  function: [0x2e, 0, ...code],
  functionWithVariables: [0x2e, 1, ...code, at.frameBase, form.expression],
  block: [0x0b, 1, at.ranges, form.offset],
  parameter: [0x05, 0, ...name, ...type, ...location],
  variable: [0x34, 0, ...name, ...type, ...location],
  global: [0x34, 0, ...name, ...type, ...location, at.external, form.present],
  basic: [0x24, 0, ...name, at.encoding, form.data1, ...size],
  pointer: [0x0f, 0, ...name, ...type],
  rawPointer: [0x0f, 0, ...name],
  alias: [0x16, 0, ...name, ...type],
  struct: [0x13, 1, ...name, ...size],
  sequence: [0x13, 1, ...name, ...size, ...kind, ...elem],
  reference: [0x16, 0, ...name, ...type, ...kind, at.goKey, form.reference, ...elem],
  dynamic: [0x16, 0, ...name, ...type, at.goRuntimeType, form.address],
  func: [0x15, 0, ...name, ...size],
  member: [0x0d, 0, ...name, ...type, at.memberLocation, form.data8],
  array: [0x01, 1, ...name, ...type, ...size],
  length: [0x21, 0, at.count, form.data8],
};

export type DwarfEntry = keyof typeof abbreviations;

export const dwarfCode = (entry: DwarfEntry): number => Object.keys(abbreviations).indexOf(entry) + 1;

const uleb128 = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, value >> 7]);

export const abbreviationTable: readonly number[] = [
  ...Object.values(abbreviations).flatMap((row, index) => [index + 1, ...row.flatMap(uleb128), 0, 0]),
  0,
];

export const dwarfOperations = { address: 0x03, dereference: 0x06, fromFrameBase: 0x91, frameAddress: 0x9c };
export const dwarfEncodings = { boolean: 2, complex: 3, float: 4, signed: 5, unsigned: 7 };
export const goLanguage = 0x16;

/** A data symbol whose name starts so is an entry of section .debug_info. */
export const dwarfPrefix = "dwarf:";

/** Every program has this function, which brings in the entries for the runtime's records. */
export const debuggerAnchor = "runtime.describeToDebuggers";
