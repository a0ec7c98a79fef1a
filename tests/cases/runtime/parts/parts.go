// Calls the parts of the runtime that only work out an answer. Each argument asks one question.
package main

import (
	"os"
	_ "unsafe" // for go:linkname
)

type cpuQuota struct {
	files [2]int
	count int
}

//go:linkname openCPUQuota runtime.openCPUQuota
func openCPUQuota(groupsFile, mountsFile string) cpuQuota

//go:linkname limitCPUs runtime.limitCPUs
func limitCPUs(quota cpuQuota, cpus int) int

//go:linkname debugNumber runtime.debugNumber
func debugNumber(name string, usual int) int

func main() {
	for _, question := range os.Args[2:] {
		switch os.Args[1] {
		case "quota":
			println(limitCPUs(openCPUQuota(question+"/cgroup", question+"/mountinfo"), 16))
		case "setting":
			os.Setenv("GODEBUG", question)
			println(debugNumber("name", 7))
		}
	}
}
