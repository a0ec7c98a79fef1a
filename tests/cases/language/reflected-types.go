// What reflect reads in descriptors: embedded fields, unexported methods, and indexes that it shares.
package main

import (
	"reflect"
	"runtime/debug"
	"time"
)

type Alias = int32

func main() {
	println(reflect.TypeFor[struct {
		int32
		*int64
		Alias
		any
	}]().String())

	embedding := reflect.StructOf([]reflect.StructField{{Name: "Time", Type: reflect.TypeFor[time.Time](), Anonymous: true}})
	_, found := embedding.MethodByName("After")
	println(found)

	debug.SetPanicOnFault(true)
	defer func() { println(recover() != nil) }()
	embedding.Field(0).Index[0] = 1
}
