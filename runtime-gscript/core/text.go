// The printed text of values, and the functions that print it.

package core

import (
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
)

// SourceName takes off what the compiler adds to the name of a class or field to keep it apart from others.
func SourceName(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return name
}

// typeName spells a type as GScript does.
func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Float64:
		return "float"
	case reflect.Uint8:
		return "byte"
	case reflect.Interface:
		return "any"
	case reflect.Pointer:
		return SourceName(t.Elem().Name())
	case reflect.Slice:
		return typeName(t.Elem()) + "[]"
	case reflect.Func:
		result, params := "", make([]string, t.NumIn())
		if t.NumOut() > 0 {
			result = typeName(t.Out(0))
		}
		for i := range params {
			params[i] = typeName(t.In(i))
		}
		return "func " + result + "(" + strings.Join(params, ", ") + ")"
	}
	return t.Name()
}

func kindOf(v any) string {
	if isNil(v) {
		return "nil"
	}
	return typeName(reflect.TypeOf(v))
}

func IntText(n int) string { return strconv.Itoa(n) }

func Text(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	}
	return fmt.Sprint(printable(v, 0))
}

// printable replaces the objects and functions in a value, whose text in Go is an address.
func printable(v any, depth int) any {
	switch v.(type) {
	case nil, int, float64, byte, bool, string, []int, []float64, []byte, []bool, []string:
		return v
	}
	value := reflect.ValueOf(v)
	switch {
	case value.Kind() == reflect.Slice:
		elements := make([]any, value.Len())
		for i := range elements {
			elements[i] = printable(value.Index(i).Interface(), Deeper(depth))
		}
		return elements
	case value.IsNil():
		return nil
	case value.Kind() == reflect.Func:
		return "<func>"
	}
	return "<" + typeName(value.Type()) + ">"
}

func Println(v any) { os.Stdout.WriteString(Text(v) + "\n") }

func Print(values []any) {
	var line []byte
	wasString := true
	for _, v := range values {
		_, isString := v.(string)
		if !isString && !wasString {
			line = append(line, ' ')
		}
		line, wasString = append(line, Text(v)...), isString
	}
	os.Stdout.Write(line)
}

func Printf(format string, values []any) { os.Stdout.WriteString(Sprintf(format, values)) }

func Sprintf(format string, values []any) string {
	args := make([]any, len(values))
	for i, v := range values {
		args[i] = printable(v, 0)
	}
	return fmt.Sprintf(format, args...)
}

// Hash is the 32-bit FNV-1a of the printed text.
func Hash(v any) int {
	hash := uint32(2166136261)
	for _, b := range []byte(Text(v)) {
		hash = (hash ^ uint32(b)) * 16777619
	}
	return int(hash)
}

func ToByteArray(s string) []byte { return []byte(s) }

func ToString(b []byte) string { return string(b) }
