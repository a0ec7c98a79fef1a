// Large arrays of pointers grow by copying while collections run, and hold parts of one text beside other strings.
package main

import (
	"fmt"
	"strconv"
	"strings"
)

var litter []byte

func main() {
	text := strings.Repeat("word ", 20_000)
	var words []string
	for i := range 60_000 {
		if i%50 == 49 {
			words = append(words, strconv.Itoa(1e6+i))
		} else {
			words = append(words, text[i%20_000*5:][:4])
		}
		litter = make([]byte, 7+i%64)
	}
	text = ""
	wrong := 0
	for i, word := range words {
		if i%50 == 49 && word != strconv.Itoa(1e6+i) || i%50 != 49 && word != "word" {
			wrong++
		}
	}
	for _, word := range words[len(words):cap(words)] {
		wrong += len(word)
	}
	fmt.Println(len(words), wrong)
}
