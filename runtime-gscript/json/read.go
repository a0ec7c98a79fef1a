// JSONGet: reads one value out of JSON text by a path such as lines[1].sku.

package json

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"gscript/core"
)

func JSONGet(text, path string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return nil
	}
	for step := range strings.SplitSeq(path, ".") {
		value = follow(value, step)
	}
	return scriptValue(value)
}

// follow takes one step: a key, any number of indexes, or both. It gives nil where there is nothing.
func follow(value any, step string) any {
	parts := strings.Split(step, "[")
	if key := parts[0]; key != "" || len(parts) == 1 {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	for _, part := range parts[1:] {
		digits, closed := strings.CutSuffix(part, "]")
		i, err := strconv.Atoi(digits)
		array, _ := value.([]any)
		if !closed || err != nil || i < 0 || i >= len(array) {
			return nil
		}
		value = array[i]
	}
	return value
}

func scriptValue(value any) any {
	switch value := value.(type) {
	case json.Number:
		return number(string(value))
	case []any:
		for i, element := range value {
			value[i] = scriptValue(element)
		}
	case map[string]any:
		object := core.NewMap()
		for key, element := range value {
			core.SetEntry(object, key, scriptValue(element))
		}
		return object
	}
	return value
}

// number gives an int unless the text has a point, or no int has its value.
func number(text string) any {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	f, _ := strconv.ParseFloat(text, 64)
	if !strings.Contains(text, ".") && f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return int(f)
	}
	return f
}
