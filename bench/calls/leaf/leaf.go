// Package leaf has the assembly, which a package that uses cgo may not.
package leaf

func Empty()

func Add(a, b int) int
