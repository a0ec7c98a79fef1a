// Conversions from any, its equality, and what the compiler needs for literals and arrays.

package core

import (
	"reflect"
	"unsafe"
)

// Same hides from the compiler's front end that its argument is a constant.
func Same[T any](v T) T { return v }

// Fill gives an array its first elements.
func Fill[T any](array, first []T) []T {
	if len(first) > len(array) {
		Fail("%d elements are too many for an array of length %d", len(first), len(array))
	}
	copy(array, first)
	return array
}

// isNil also holds for a nil object, array or function that has been put in an any.
func isNil(v any) bool {
	switch value := reflect.ValueOf(v); value.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Func:
		return value.IsNil()
	}
	return v == nil
}

func failConversion(v any, to reflect.Type) {
	Fail("cannot use %s as %s", kindOf(v), typeName(to))
}

func To[T any](v any) T {
	held, ok := v.(T)
	if !ok {
		failConversion(v, reflect.TypeFor[T]())
	}
	return held
}

// ToReference is To for the types that have nil.
func ToReference[T any](v any) T {
	held, ok := v.(T)
	if !ok && !isNil(v) {
		failConversion(v, reflect.TypeFor[T]())
	}
	return held
}

func ToInt(v any) int {
	if b, ok := v.(byte); ok {
		return int(b)
	}
	return To[int](v)
}

func ToByte(v any) byte {
	if n, ok := v.(int); ok {
		return byte(n)
	}
	return To[byte](v)
}

func ToFloat(v any) float64 {
	if n, ok := v.(int); ok {
		return float64(n)
	}
	return To[float64](v)
}

func arrayIn(v any) reflect.Value {
	array := reflect.ValueOf(v)
	if array.Kind() != reflect.Slice {
		Fail("cannot use %s as an array", kindOf(v))
	}
	return array
}

func Len(v any) int { return arrayIn(v).Len() }

func Index(v any, i int) any {
	array := arrayIn(v)
	if i < 0 || i >= array.Len() {
		Fail("index out of range [%d] with length %d", i, array.Len())
	}
	return array.Index(i).Interface()
}

// Equal tells whether type and value both agree: arrays by their elements, objects and functions by identity.
func Equal(a, b any) bool {
	if isNil(a) || isNil(b) {
		return isNil(a) && isNil(b)
	}
	return reflect.TypeOf(a) == reflect.TypeOf(b) && keyOf(a, 0) == keyOf(b, 0)
}

type pair struct{ first, second any }

// keyOf gives a value that Go can compare and hash, and that is equal for equal values.
func keyOf(v any, depth int) any {
	if isNil(v) {
		return nil
	}
	switch value := reflect.ValueOf(v); value.Kind() {
	case reflect.Func:
		// The second word of the interface points at the funcval.
		return pair{value.Type(), (*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1]}
	case reflect.Slice:
		var key any = value.Type()
		for i := range value.Len() {
			key = pair{key, keyOf(value.Index(i).Interface(), Deeper(depth))}
		}
		return key
	}
	return v
}
