// Closures of many shapes. Each shape runs straight through, so its places of allocation are its allocations.
package main

import "runtime"

type pair struct{ a, b int }

func (p pair) sum() int   { return p.a + p.b }
func (p *pair) grow() int { p.a++; return p.a }

type summer interface{ sum() int }

var (
	kept    func() int
	pointer *int
	boxed   any
	total   int
	unknown        = apply
	sums    summer = pair{1, 2}
)

//go:noinline
func apply(f func() int) int { return f() }

//go:noinline
func keep(f func() int) { kept = f }

//go:noinline
func same(f func() int) func() int { return f }

func counter() func() int {
	n := 0
	return func() int { n++; return n }
}

//go:noinline
func opaqueCounter() func() int { return counter() }

func constant[T any](value T) func() T { return func() T { return value } }

func twice(yield func(int) bool) { _ = yield(1) && yield(2) }

func shapeStatic(n int)          { kept = func() int { return 1 } }
func shapeTopLevel(n int)        { boxed = apply }
func shapeByValue(n int)         { kept = func() int { return n } }
func shapeByReference(n int)     { kept = func() int { n++; return n } }
func shapeCalledAtOnce(n int)    { func() { n++ }(); total = n }
func shapeLocal(n int)           { f := func() { n++ }; f(); f(); total = n }
func shapePassedDown(n int)      { total = apply(func() int { n++; return n }) }
func shapeKeptByCallee(n int)    { keep(func() int { return n }) }
func shapeGivenBack(n int)       { total = apply(same(func() int { return n })) }
func shapeGivenBackKept(n int)   { kept = same(func() int { return n }) }
func shapeInlinedMaker(n int)    { next := counter(); total = next() + next() }
func shapeInlinedKept(n int)     { kept = counter() }
func shapeOpaqueMaker(n int)     { kept = opaqueCounter() }
func shapeMethodValue(n int)     { kept = pair{n, n}.sum }
func shapePointerMethod(n int)   { p := pair{n, n}; kept = p.grow }
func shapeLocalMethod(n int)     { p := pair{n, n}; total = apply(p.grow) }
func shapeInterfaceMethod(n int) { kept = sums.sum }
func shapeUnknownCallee(n int)   { total = unknown(func() int { return n }) }
func shapeGeneric(n int)         { kept = constant(n) }
func shapeInInterface(n int)     { boxed = func() int { return n } }
func shapeDeferred(n int)        { defer func() { total = n }(); n++ }
func shapeDeferredArgs(n int)    { defer func(p *int) { total = *p }(&n); n++ }
func shapeLeaksAddress(n int)    { total = apply(func() int { pointer = &n; return 0 }) }

func shapeTwoShared(n int) {
	a, b := n, n
	kept = func() int { a++; b++; return a + b }
}

func shapeAssignedLater(n int) {
	kept = func() int { return n }
	n++
}

func shapeNested(n int) {
	inner := func() int { n++; return n }
	kept = func() int { return inner() + 1 }
}

func shapeWide(n int) {
	words := [16]int{n}
	kept = func() int { return words[total&15] }
}

func shapeTooWide(n int) {
	words := [17]int{n}
	kept = func() int { return words[total&15] }
}

func shapeRecursive(n int) {
	var down func(int) int
	down = func(i int) int {
		if i == 0 {
			return n
		}
		return down(i - 1)
	}
	total = down(3)
}

func shapeRange(n int) {
	for v := range twice {
		n += v
	}
	total = n
}

func measure(name string, shape func(int)) {
	const runs = 100
	var before, after runtime.MemStats
	shape(1)
	runtime.ReadMemStats(&before)
	for i := range runs {
		shape(i)
	}
	runtime.ReadMemStats(&after)
	println("main.shape"+name, (after.Mallocs-before.Mallocs)/runs)
}

func main() {
	measure("Static", shapeStatic)
	measure("TopLevel", shapeTopLevel)
	measure("ByValue", shapeByValue)
	measure("ByReference", shapeByReference)
	measure("CalledAtOnce", shapeCalledAtOnce)
	measure("Local", shapeLocal)
	measure("PassedDown", shapePassedDown)
	measure("KeptByCallee", shapeKeptByCallee)
	measure("GivenBack", shapeGivenBack)
	measure("GivenBackKept", shapeGivenBackKept)
	measure("InlinedMaker", shapeInlinedMaker)
	measure("InlinedKept", shapeInlinedKept)
	measure("OpaqueMaker", shapeOpaqueMaker)
	measure("MethodValue", shapeMethodValue)
	measure("PointerMethod", shapePointerMethod)
	measure("LocalMethod", shapeLocalMethod)
	measure("InterfaceMethod", shapeInterfaceMethod)
	measure("UnknownCallee", shapeUnknownCallee)
	measure("Generic", shapeGeneric)
	measure("InInterface", shapeInInterface)
	measure("Deferred", shapeDeferred)
	measure("DeferredArgs", shapeDeferredArgs)
	measure("LeaksAddress", shapeLeaksAddress)
	measure("TwoShared", shapeTwoShared)
	measure("AssignedLater", shapeAssignedLater)
	measure("Nested", shapeNested)
	measure("Wide", shapeWide)
	measure("TooWide", shapeTooWide)
	measure("Recursive", shapeRecursive)
	measure("Range", shapeRange)
}
