// A program with mistakes for static analysis to find.
package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"example.com/subject/shapes"
)

var failure = errors.New("Something failed.")

func unused(list []shapes.Shape) {}

func main() {
	all := []shapes.Shape{shapes.Circle{Radius: 2}, shapes.Square{Side: 3}}
	fmt.Printf("%d\n", shapes.Largest(all).Area())
	if strings.Index("text", "x") != -1 && len(all) >= 0 {
		regexp.MustCompile("(")
	}
	total := 0
	total = len(all)
	for i := 0; i < 3; i++ {
		defer fmt.Println(fmt.Sprintf("%s", "text"), total == total)
	}
}
