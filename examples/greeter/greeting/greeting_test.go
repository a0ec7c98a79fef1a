package greeting_test

import (
	"fmt"
	"testing"

	"example.com/greeter/greeting"
)

func TestEachGreeterCountsAlone(t *testing.T) {
	greeting.Numbered()("first")
	if got := greeting.Numbered()("you"); got != "1. Hello, you!" {
		t.Errorf("got %q", got)
	}
}

func ExampleNumbered() {
	greet := greeting.Numbered()
	fmt.Println(greet("amd64"), greet("arm64"))
	// Output: 1. Hello, amd64! 2. Hello, arm64!
}
