package app

import "example.com/chain/keep"

func Start(limit int) {
	keep.Register("tick", func() { println(limit) })
	limit = 0
}
