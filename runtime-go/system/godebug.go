// GODEBUG, for the runtime itself and for package internal/godebug.

package runtime

import (
	"internal/strconv"
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

var (
	changedGodebug atomic.Pointer[string]
	updateGodebug  func(defaults, environment string)

	// The settings that are read too often to look up.
	preemptsBySignal bool
	hasAsyncTimers   atomic.Bool
)

func initDebugSettings() {
	preemptsBySignal = debugNumber("asyncpreemptoff", 0) == 0
	if debugNumber("disablethp", 0) != 0 {
		avoidHugePages()
	}
	if debugNumber("cgocheck", 1) > 1 {
		fatal("GODEBUG=cgocheck=2 is not supported: use 0 or 1")
	}
	readChangeableSettings()
}

func readChangeableSettings() { hasAsyncTimers.Store(debugNumber("asynctimerchan", 0) != 0) }

func currentGodebug() string {
	if changed := changedGodebug.Load(); changed != nil {
		return *changed
	}
	return getenv("GODEBUG")
}

// debugSetting gives the last number that the name is set to, as text, or nothing. The runtime has no other kind of value.
func debugSetting(name string) (value string) {
	for _, list := range [...]string{godebugDefault, currentGodebug()} {
		for list != "" {
			var setting string
			setting, list = cut(list, ',')
			if key, given := cut(setting, '='); key == name {
				if _, err := strconv.Atoi(given); err == nil {
					value = given
				}
			}
		}
	}
	return value
}

func debugNumber(name string, usual int) int {
	if number, err := strconv.Atoi(debugSetting(name)); err == nil {
		return number
	}
	return usual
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
	if host != nil {
		changeHostEnvironment(host.setenv, key, value)
	}
	noteVariable(key, value)
}

func noteVariable(key, value string) {
	if key != "GODEBUG" {
		return
	}
	changedGodebug.Store(new(value))
	readChangeableSettings()
	if updateGodebug != nil {
		updateGodebug(godebugDefault, value)
	}
}

//go:linkname syscallUnsetenv syscall.runtimeUnsetenv
func syscallUnsetenv(key string) {
	if host != nil {
		changeHostEnvironment(host.unsetenv, key, "")
	}
	noteVariable(key, "")
}

//go:linkname syscallClearenv syscall.runtimeClearenv
func syscallClearenv(map[string]int) {
	if host != nil {
		changeHostEnvironment(host.clearenv, "", "")
	}
	noteVariable("GODEBUG", "")
}
