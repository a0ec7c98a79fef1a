// Packages outside the standard library may name, with go:linkname, only what the runtime names in one itself. These are
// the names that gc keeps for them and that this runtime has in any case, with gc's signatures. The other
// linknames_*.go files have those that exist only to be kept. See docs/linknames.md.

package runtime

import _ "unsafe" // for go:linkname

//go:linkname FuncForPC
//go:linkname callers
//go:linkname cheaprand
//go:linkname divideError
//go:linkname exitsyscall
//go:linkname fcntl
//go:linkname getAuxv
//go:linkname getitab
//go:linkname gopanic
//go:linkname haveHighResSleep
//go:linkname nanotime
//go:linkname newarray
//go:linkname overflowError
//go:linkname procPin
//go:linkname procUnpin
//go:linkname rand
//go:linkname randn
//go:linkname setCrashFD
//go:linkname sigpanic
//go:linkname throw
//go:linkname typedmemmove
//go:linkname typehash
//go:linkname vgetrandom
//go:linkname write
//go:linkname zeroVal

// The standard library names these, so gc marks them too.

//go:linkname coroswitch
//go:linkname getStaticuint64s
//go:linkname mapdelete
//go:linkname newcoro
//go:linkname pprof_blockProfileInternal
//go:linkname pprof_fpunwindExpand
//go:linkname pprof_goroutineLeakProfileWithLabels
//go:linkname pprof_goroutineProfileWithLabels
//go:linkname pprof_makeProfStack
//go:linkname pprof_mutexProfileInternal
//go:linkname pprof_threadCreateInternal
//go:linkname traceAdvance
//go:linkname traceClockNow

// gc has these in assembly, which is as good as a mark.

//go:linkname cmpstring
//go:linkname entersyscall
//go:linkname exit
//go:linkname memhash
//go:linkname memhash32
//go:linkname memhash64
//go:linkname memmove
//go:linkname reflectcall
//go:linkname strhash
