// Package greeting makes greetings from an embedded template.
package greeting

import (
	_ "embed"
	"fmt"
)

//go:embed template.txt
var template string

// Numbered returns a function that counts its greetings.
func Numbered() func(name string) string {
	count := 0
	return func(name string) string {
		count++
		return fmt.Sprintf("%d. "+template, count, name)
	}
}
