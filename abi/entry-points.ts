// The functions of package runtime that compiled code calls. docs/runtime-interface.md has their signatures.

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Nearly every program needs these, so a build compiles them before it knows. */
export const commonEntryPoints: readonly string[] = words(`
  allocWord allocString allocSlice makesliceIn makesliceExact growsliceTo growsliceIn unsafeslice unsafestring
  concatstring2 concatstring3 concatstring4 concatstringsIn concatbytesIn slicebytetostring stringtoslicebyte
  stringtoslicebyteExact countrunes slicerunetostring stringtoslicerune intstring decoderune
  makemapIn mapdelete mapclear mapIterStart mapIterNext mapFindWord mapFindString mapPlaceWord mapPlaceString
  mapaccess1 mapaccess2 mapassign mapFindHalf mapPlaceHalf mapFindPair mapPlacePair mapdelete_fast32
  mapdelete_fast64 mapdelete_faststr memhash memhash32 memhash64 strhash typehash hashInterface
  getitab efaceeq panicdottype makechan chansend1 chanrecv1 chanrecv2 closechan chanlen chancap selectgo newproc
  gorecover recoverablePanic recoverIfCurrent
  gopanic panicBounds panicdivide panicshift panicmakeslicelen panicwrap panicrangestate unreachableMethod
  printlock printunlock printsp printnl printbool printint printuint printstring printpointer
`);
