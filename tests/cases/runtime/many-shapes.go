// Objects of thousands of layouts on many processors. Most share classes, and some become common enough for their own.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
)

const fields = 11

func shapeOf(pointers int) reflect.Type {
	all := make([]reflect.StructField, fields)
	for bit := range all {
		all[bit] = reflect.StructField{Name: "F" + strconv.Itoa(bit), Type: reflect.TypeFor[int]()}
		if pointers>>bit&1 != 0 {
			all[bit].Type = reflect.TypeFor[*int]()
		}
	}
	return reflect.StructOf(all)
}

func fill(object reflect.Value, value int) reflect.Value {
	for i := range fields {
		if field := object.Field(i); field.Kind() == reflect.Pointer {
			field.Set(reflect.ValueOf(new(value + i)))
		} else {
			field.SetInt(int64(value + i))
		}
	}
	return object
}

func isIntact(object reflect.Value, value int) bool {
	for i := range fields {
		if reflect.Indirect(object.Field(i)).Int() != int64(value+i) {
			return false
		}
	}
	return true
}

func main() {
	runtime.GOMAXPROCS(16)
	shapes := make([]reflect.Type, 1<<fields)
	for i := range shapes {
		shapes[i] = shapeOf(i)
	}
	var workers sync.WaitGroup
	var intact atomic.Int64
	for worker := range 8 {
		workers.Go(func() {
			kept := make([]reflect.Value, 6000)
			for i := range kept {
				switch shape := shapes[i*(worker+1)%len(shapes)]; i % 3 {
				case 0:
					kept[i] = fill(reflect.New(shape).Elem(), i)
				case 1:
					kept[i] = fill(reflect.New(shapes[len(shapes)-2]).Elem(), i)
				default:
					kept[i] = fill(reflect.New(reflect.ArrayOf(3, shape)).Elem().Index(2), i)
				}
				if i%2000 == 1999 {
					runtime.GC()
				}
			}
			for i, object := range kept {
				if isIntact(object, i) {
					intact.Add(1)
				}
			}
		})
	}
	workers.Wait()
	fmt.Println(intact.Load(), "intact")
}
