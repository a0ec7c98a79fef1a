// The layouts and constants of the standard library that compiled code and the runtime rely on. A package that does not
// import internal/abi has descriptors too, so they cannot be read from there.

/** The offsets of fields, in order, and as `end` the size. Without `end`, more fields may follow. */
export type StructLayout = Readonly<Record<string, number>>;

/** The structs of internal/abi, but for `MapType`. */
export const abi = {
  Type: {
    Size_: 0,
    PtrBytes: 8,
    Hash: 16,
    TFlag: 20,
    Align_: 21,
    FieldAlign_: 22,
    Kind_: 23,
    Equal: 24,
    GCData: 32,
    Str: 40,
    PtrToThis: 44,
    end: 48,
  },
  ArrayType: { Type: 0, Elem: 48, Slice: 56, Len: 64, end: 72 },
  ChanType: { Type: 0, Elem: 48, Dir: 56, end: 64 },
  FuncType: { Type: 0, InCount: 48, OutCount: 50, end: 56 },
  InterfaceType: { Type: 0, PkgPath: 48, Methods: 56, end: 80 },
  PtrType: { Type: 0, Elem: 48, end: 56 },
  SliceType: { Type: 0, Elem: 48, end: 56 },
  StructType: { Type: 0, PkgPath: 48, Fields: 56, end: 80 },
  UncommonType: { PkgPath: 0, Mcount: 4, Xcount: 6, Moff: 8, _: 12, end: 16 },
  Method: { Name: 0, Mtyp: 4, Ifn: 8, Tfn: 12, end: 16 },
  Imethod: { Name: 0, Typ: 4, end: 8 },
  StructField: { Name: 0, Typ: 8, Offset: 16, end: 24 },
  ITab: { Inter: 0, Type: 8, Hash: 16, Fun: 24, end: 32 },
  EmptyInterface: { Type: 0, Data: 8, end: 16 },
  NonEmptyInterface: { ITab: 0, Data: 8, end: 16 },
} as const;

const mapTypeHead = { Type: 0, Key: 48, Elem: 56, Group: 64, Hasher: 72, GroupSize: 80 };
const mapTypeWithSlots = { ...mapTypeHead, SlotSize: 88, ElemOff: 96, Flags: 104, end: 112 };
const mapTypeWithStrides = {
  ...mapTypeHead,
  KeysOff: 88,
  KeyStride: 96,
  ElemsOff: 104,
  ElemStride: 112,
  ElemOff: 120,
  Flags: 128,
  end: 136,
};

export const mapTypeLayout = (release: number) => (release < 27 ? mapTypeWithSlots : mapTypeWithStrides);

/** From Go 1.28 it has flags for gc's vectors and for types that stay out of gc's heap. Ours has neither. */
export const uncommonTypeLayout = (release: number): StructLayout =>
  release < 28
    ? abi.UncommonType
    : { PkgPath: 0, Mcount: 4, Xcount: 6, Moff: 8, Flags: uncommonFlags.offset, _: 14, end: 16 };

/** From Go 1.28. reflect refuses to call a function that takes or gives a type with the flag. */
export const uncommonFlags = { offset: 12, vector: 1 };

export const abiConstants = {
  Bool: 1,
  Complex128: 16,
  Array: 17,
  Chan: 18,
  Func: 19,
  Interface: 20,
  Map: 21,
  Pointer: 22,
  Slice: 23,
  String: 24,
  Struct: 25,
  UnsafePointer: 26,
  TFlagUncommon: 1,
  TFlagNamed: 4,
  TFlagRegularMemory: 8,
  TFlagGCMaskOnDemand: 16,
  TFlagDirectIface: 32,
  RecvDir: 1,
  SendDir: 2,
  BothDir: 3,
  MapNeedKeyUpdate: 1,
  MapHashMightPanic: 2,
  MapIndirectKey: 4,
  MapIndirectElem: 8,
  MapGroupSlots: 8,
  MapMaxKeyBytes: 128,
  MapMaxElemBytes: 128,
  ZeroValSize: 1024,
} as const;

/** What middle/lower/maps.ts and runtime-go/values/map_fast.go know of internal/runtime/maps. */
export const mapInternals = {
  Map: {
    used: 0,
    seed: 8,
    dirPtr: 16,
    dirLen: 24,
    globalDepth: 32,
    globalShift: 33,
    writing: 34,
    tombstonePossible: 35,
    clearSeq: 40,
    end: 48,
  },
  table: { used: 0, capacity: 2, growthLeft: 4, localDepth: 6, index: 8, groups: 16, end: 32 },
  groupsReference: { data: 0, lengthMask: 8, end: 16 },
  Iter: {
    key: 0,
    elem: 8,
    typ: 16,
    m: 24,
    entryOffset: 32,
    dirOffset: 40,
    clearSeq: 48,
    globalDepth: 56,
    dirIdx: 64,
    tab: 72,
    group: 80,
    entryIdx: 88,
    end: 96,
  },
  ctrlEmpty: 0x80,
  ctrlDeleted: 0xfe,
};
