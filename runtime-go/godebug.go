// GODEBUG, for the runtime itself and for package internal/godebug.

package runtime

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

var (
	changedGodebug atomic.Pointer[string]
	updateGodebug  func(defaults, environment string)
)

func currentGodebug() string {
	if changed := changedGodebug.Load(); changed != nil {
		return *changed
	}
	return getenv("GODEBUG")
}

// debugSetting gives the last value for the name.
func debugSetting(name string) (value string) {
	for _, list := range [...]string{godebugDefault, currentGodebug()} {
		for list != "" {
			var setting string
			setting, list = cut(list, ',')
			if key, given := cut(setting, '='); key == name {
				value = given
			}
		}
	}
	return value
}

//go:linkname godebugSetUpdate internal/godebug.setUpdate
func godebugSetUpdate(update func(string, string)) {
	updateGodebug = update
	update(godebugDefault, currentGodebug())
}

// godebugSetCounter has nothing to do, as the runtime counts no uses of its own settings.
//
//go:linkname godebugSetCounter internal/godebug.setNewIncNonDefault
func godebugSetCounter(func(string) func()) {}

//go:linkname syscallSetenv syscall.runtimeSetenv
func syscallSetenv(key, value string) {
	if key != "GODEBUG" {
		return
	}
	changedGodebug.Store(new(value))
	if updateGodebug != nil {
		updateGodebug(godebugDefault, value)
	}
}

//go:linkname syscallUnsetenv syscall.runtimeUnsetenv
func syscallUnsetenv(key string) { syscallSetenv(key, "") }

//go:linkname syscallClearenv syscall.runtimeClearenv
func syscallClearenv(map[string]int) { syscallSetenv("GODEBUG", "") }
