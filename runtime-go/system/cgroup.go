// The CPU quota of the process's control group, in either version. cgroups(7) and proc(5) describe the files. As with
// gc, only the process's own group counts, and whatever cannot be read is no limit.

package runtime

import "internal/strconv"

// A cpuQuota keeps its files open, so that reading them again needs no memory, no descriptor and no access to the mount.
type cpuQuota struct {
	files [2]int // the quota and the period, which version 2 has in one
	count int
}

// cutPrefix gives what follows the prefix.
func cutPrefix(s, prefix string) (rest string, found bool) {
	if len(s) < len(prefix) || s[:len(prefix)] != prefix {
		return "", false
	}
	return s[len(prefix):], true
}

func listsCPU(controllers string) bool {
	var name string
	for controllers != "" && name != "cpu" {
		name, controllers = cut(controllers, ',')
	}
	return name == "cpu"
}

// findGroup reads lines of the form ID:controllers:path. A controller that version 1 has is missing from version 2.
func findGroup(groupsFile string) (group string, version int) {
	eachLine(groupsFile, func(line string) (goesOn bool) {
		id, rest := cut(line, ':')
		controllers, path := cut(rest, ':')
		if listsCPU(controllers) {
			group, version = string([]byte(path)), 1
		} else if id == "0" {
			group, version = string([]byte(path)), 2
		}
		return version != 1
	})
	return group, version
}

// unescapePath undoes the octal escapes that mountinfo has for white space and backslashes.
func unescapePath(text string) string {
	var path []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+3 < len(text) {
			c = (text[i+1]-'0')<<6 | (text[i+2]-'0')<<3 | (text[i+3] - '0')
			i += 3
		}
		path = append(path, c)
	}
	return string(path)
}

// folderInMount gives the group's folder, with a slash, if the line of mountinfo is a mount that shows it.
func folderInMount(line, group string, version int) string {
	next := func() (field string) {
		field, line = cut(line, ' ')
		return field
	}
	_, _, _, root, mountPoint := next(), next(), next(), next(), next()
	for line != "" && next() != "-" {
	}
	kind, _, options := next(), next(), next()
	if !(version == 2 && kind == "cgroup2" || version == 1 && kind == "cgroup" && listsCPU(options)) {
		return ""
	}
	if root = unescapePath(root); root != "/" {
		root += "/"
	}
	// A group outside the process's namespace starts with "..", and is out of this mount's reach if that is left over.
	below, isInside := cutPrefix(group+"/", root)
	if _, isAbove := cutPrefix(below, "../"); !isInside || isAbove {
		return ""
	}
	return unescapePath(mountPoint) + "/" + below
}

func openCPUQuota(groupsFile, mountsFile string) (quota cpuQuota) {
	group, version := findGroup(groupsFile)
	folder := ""
	if version != 0 {
		eachLine(mountsFile, func(line string) (goesOn bool) {
			folder = folderInMount(line, group, version)
			return folder == ""
		})
	}
	if folder == "" {
		return quota
	}
	names := []string{"cpu.cfs_quota_us", "cpu.cfs_period_us"}
	if version == 2 {
		names = []string{"cpu.max"}
	}
	for _, name := range names {
		if fd := openFile(folder+name, readOnly|closeOnExec); fd >= 0 {
			quota.files[quota.count] = fd
			quota.count++
		}
	}
	return quota
}

// limitCPUs lowers a number of CPUs to the quota, rounded up, but not below two. It allocates nothing.
func limitCPUs(quota cpuQuota, cpus int) int {
	var numbers [2]int
	for i, fd := range quota.files[:quota.count] {
		var buffer [64]byte
		n := restartedCall(sysPread, uintptr(fd), addressOf(&buffer), uintptr(len(buffer)), 0)
		line, _ := cut(stringAt(sliceBytes(onStack(&buffer)[:]), max(n, 0)), '\n')
		for j := i; j < len(numbers) && line != ""; j++ {
			var word string
			word, line = cut(line, ' ')
			numbers[j], _ = strconv.Atoi(word)
		}
	}
	allowed, period := numbers[0], numbers[1]
	if allowed <= 0 || period <= 0 {
		return cpus
	}
	return min(cpus, max((allowed-1)/period+1, 2))
}
