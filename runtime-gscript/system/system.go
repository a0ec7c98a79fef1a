// Package system has GScript's class System: files, other programs and the command line.
package system

import (
	"os"
	"os/exec"

	"gscript/core"
)

type System struct{ _ core.Identity }

func NewSystem() *System { return new(System) }

func (*System) Command(name string, args []string) string {
	output, err := exec.Command(name, args...).CombinedOutput()
	core.Check("command "+name, err)
	return string(output)
}

func (*System) WriteFile(name, text string, mode int) {
	core.Check("writeFile", os.WriteFile(name, []byte(text), os.FileMode(mode)))
}

func (*System) Remove(name string) { core.Check("remove", os.Remove(name)) }

func (*System) Getwd() string {
	directory, err := os.Getwd()
	core.Check("getwd", err)
	return directory
}

// GetOSArgs puts the script's name second, where an interpreter's command line has it.
func (*System) GetOSArgs() []string {
	return append([]string{os.Args[0], core.ScriptName}, os.Args[1:]...)
}
