package keep

var handlers [1]func()

//go:noinline
func Register(name string, handler func()) { store(handler) }

//go:noinline
func store(f func()) { handlers[0] = f }
