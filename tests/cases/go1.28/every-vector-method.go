// Calls every method of package simd on edge values, and prints a checksum for each. The expected output is that of gc's
// build under GODEBUG=simd=0, where reflect can call them. The floats avoid what differs between processors.
package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"simd"
	"strings"
)

var random = rand.New(rand.NewPCG(1, 2))

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func integers[E integer]() []E {
	lanes := make([]E, 16)
	top := E(1) << (8*reflect.TypeFor[E]().Size() - 1)
	for i := range lanes {
		lanes[i] = []E{0, 1, ^E(0), top, top - 1, top | 1, E(random.IntN(20)), E(random.Uint32()), E(random.Uint64())}[random.IntN(9)]
	}
	return lanes
}

func floats[E float32 | float64]() []E {
	lanes := make([]E, 4)
	for i := range lanes {
		lanes[i] = E(random.IntN(12)+1) / 4 * E(1-2*random.IntN(2))
	}
	return lanes
}

var makers = map[reflect.Type]func() any{}

func register[T any](maker func() T) reflect.Type {
	makers[reflect.TypeFor[T]()] = func() any { return maker() }
	return reflect.TypeFor[T]()
}

// vector makes one by a whole load, a partial load or a broadcast.
func vector[E, V any](lanes func() []E, load func([]E) V, part func([]E) (V, int), broadcast func(E) V) reflect.Type {
	register(lanes)
	return register(func() V {
		switch some := lanes(); random.IntN(6) {
		case 0:
			return broadcast(some[0])
		case 1:
			v, _ := part(some[:random.IntN(len(some)+1)])
			return v
		default:
			return load(some)
		}
	})
}

func anyOf[T any]() T { return makers[reflect.TypeFor[T]()]().(T) }

func main() {
	register(func() uint64 {
		return []uint64{0, 1, 7, 15, 16, 31, 32, 63, 64, 65, 128, 256, 1 << 63}[random.IntN(13)]
	})
	for _, t := range []reflect.Type{
		vector(integers[int8], simd.LoadInt8s, simd.LoadInt8sPart, simd.BroadcastInt8s),
		vector(integers[int16], simd.LoadInt16s, simd.LoadInt16sPart, simd.BroadcastInt16s),
		vector(integers[int32], simd.LoadInt32s, simd.LoadInt32sPart, simd.BroadcastInt32s),
		vector(integers[int64], simd.LoadInt64s, simd.LoadInt64sPart, simd.BroadcastInt64s),
		vector(integers[uint8], simd.LoadUint8s, simd.LoadUint8sPart, simd.BroadcastUint8s),
		vector(integers[uint16], simd.LoadUint16s, simd.LoadUint16sPart, simd.BroadcastUint16s),
		vector(integers[uint32], simd.LoadUint32s, simd.LoadUint32sPart, simd.BroadcastUint32s),
		vector(integers[uint64], simd.LoadUint64s, simd.LoadUint64sPart, simd.BroadcastUint64s),
		vector(floats[float32], simd.LoadFloat32s, simd.LoadFloat32sPart, simd.BroadcastFloat32s),
		vector(floats[float64], simd.LoadFloat64s, simd.LoadFloat64sPart, simd.BroadcastFloat64s),
		register(func() simd.Mask8s { return anyOf[simd.Int8s]().Less(anyOf[simd.Int8s]()) }),
		register(func() simd.Mask16s { return anyOf[simd.Int16s]().Less(anyOf[simd.Int16s]()) }),
		register(func() simd.Mask32s { return anyOf[simd.Int32s]().Less(anyOf[simd.Int32s]()) }),
		register(func() simd.Mask64s { return anyOf[simd.Int64s]().Less(anyOf[simd.Int64s]()) }),
	} {
		var sums []string
		for method := range t.Methods() {
			if method.Name != "ToArch" {
				sums = append(sums, fmt.Sprintf("%s:%04x", method.Name, checksum(method)))
			}
		}
		fmt.Println(strings.Join(sums, " "))
	}
}

func checksum(method reflect.Method) uint16 {
	hash := crc32.NewIEEE()
	for range 100 {
		var args []reflect.Value
		for t := range method.Type.Ins() {
			args = append(args, reflect.ValueOf(makers[t]()))
		}
		for _, value := range append(method.Func.Call(args), args...) {
			fmt.Fprintln(hash, value.Interface())
		}
	}
	return uint16(hash.Sum32())
}
