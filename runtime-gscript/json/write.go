// Package json has GScript's JSON and JSONGet.
//
// Objects are walked here, since encoding/json would skip the fields whose names Go takes as private.
package json

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gscript/core"
)

func JSON(v any) string { return string(appendValue(nil, reflect.ValueOf(v), 0)) }

func appendScalar(out []byte, v any) []byte {
	text, err := json.Marshal(v)
	core.Check("JSON", err)
	return append(out, text...)
}

func appendValue(out []byte, v reflect.Value, depth int) []byte {
	switch v.Kind() {
	case reflect.Int:
		return strconv.AppendInt(out, v.Int(), 10)
	case reflect.Uint8:
		return strconv.AppendUint(out, v.Uint(), 10)
	case reflect.Bool:
		return strconv.AppendBool(out, v.Bool())
	case reflect.Float64:
		return appendScalar(out, v.Float())
	case reflect.String:
		return appendScalar(out, v.String())
	}
	switch {
	case !v.IsValid() || v.IsNil():
		return append(out, "null"...)
	case v.Kind() == reflect.Interface:
		return appendValue(out, v.Elem(), depth)
	case v.Kind() == reflect.Slice:
		return appendArray(out, v, core.Deeper(depth))
	case v.Kind() == reflect.Func:
		core.Fail("JSON: a function has no JSON text")
	}
	return appendObject(out, v, core.Deeper(depth))
}

func appendArray(out []byte, array reflect.Value, depth int) []byte {
	if array.Type().Elem().Kind() == reflect.Uint8 {
		return appendScalar(out, array.Bytes())
	}
	out = append(out, '[')
	for i := range array.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendValue(out, array.Index(i), depth)
	}
	return append(out, ']')
}

type member struct {
	name  string
	value reflect.Value
}

func appendObject(out []byte, object reflect.Value, depth int) []byte {
	members := membersOf(object)
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	out = append(out, '{')
	for i, m := range members {
		if i > 0 {
			if m.name == members[i-1].name {
				core.Fail("JSON: two keys of a Map have the text %q", m.name)
			}
			out = append(out, ',')
		}
		out = appendValue(append(appendScalar(out, m.name), ':'), m.value, depth)
	}
	return append(out, '}')
}

// membersOf gives a Map's entries, or the fields that a program can name.
func membersOf(object reflect.Value) (members []member) {
	class := object.Type().Elem()
	if class == reflect.TypeFor[core.Map]() {
		for key, value := range core.Entries((*core.Map)(object.UnsafePointer())) {
			members = append(members, member{core.Text(key), reflect.ValueOf(value)})
		}
		return members
	}
	for i := range class.NumField() {
		field := class.Field(i)
		name := field.Tag.Get("gs")
		if class.PkgPath() == "main" {
			name = core.SourceName(field.Name)
		}
		if name != "" {
			members = append(members, member{name, object.Elem().Field(i)})
		}
	}
	return members
}
