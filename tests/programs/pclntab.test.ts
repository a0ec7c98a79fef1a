// What Go's tools read of an executable agrees with what its own runtime says.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, run } from "../support/funcval.ts";

/** It compares every few addresses of every function, with the calls that are inlined there. */
const source = `package main

import (
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"fmt"
	"os"
	"path"
	"reflect"
	"runtime"
	"strings"
)

var order = binary.LittleEndian

func valueAt(table []byte, quantum, offset int) int {
	for value, at := -1, 0; ; {
		step, n := binary.Varint(table)
		length, m := binary.Uvarint(table[n:])
		table, value, at = table[n+m:], value+int(step), at+quantum*int(length)
		if offset < at {
			return value
		}
	}
}

func main() {
	file, _ := elf.Open(os.Args[0])
	for _, a := range file.Sections {
		for _, b := range file.Sections {
			if a != b && a.Type != elf.SHT_NOBITS && b.Type != elf.SHT_NOBITS && a.FileSize > 0 && a.Offset-b.Offset < b.FileSize {
				fmt.Println(a.Name, "starts within", b.Name)
			}
		}
	}
	data, _ := file.Section(".gopclntab").Data()
	trees, _ := file.Section("fv_inlined").Data()
	table, _ := gosym.NewTable(nil, gosym.NewLineTable(data, file.Section(".text").Addr))
	shift := reflect.ValueOf(main).Pointer() - uintptr(table.LookupFunc("main.main").Entry)
	names, values, index := data[order.Uint64(data[32:]):], data[order.Uint64(data[56:]):], data[order.Uint64(data[64:]):]
	compared, inlined := 0, 0
	for number, fn := range table.Funcs {
		record := index[order.Uint32(index[8*number+4:]):]
		// The runtime takes the entry itself to mean the function, whatever was inlined there.
		for pc := fn.Entry + 4; pc < fn.End && runtime.FuncForPC(uintptr(pc)+shift) != nil; pc += 12 {
			name, line, _ := table.PCToLine(pc)
			own := runtime.FuncForPC(uintptr(pc) + shift)
			if ownName, ownLine := own.FileLine(uintptr(pc) + shift); ownLine != line || path.Base(ownName) != path.Base(name) {
				fmt.Println(fn.Name, "has", name, line, "for", ownName, ownLine)
			}
			if compared++; order.Uint32(record[28:]) == 0 {
				continue
			}
			valueOf := func(field, offset int) int { return valueAt(values[order.Uint32(record[field:]):], int(data[6]), offset) }
			var stack []string
			for at := int(pc - fn.Entry); valueOf(52, at) >= 0; inlined++ {
				entry := trees[int(order.Uint32(record[68:]))+16*valueOf(52, at):]
				callee, _, _ := strings.Cut(string(names[order.Uint32(entry[4:]):][:200]), "\\x00")
				if at = int(order.Uint32(entry[8:])); entry[0] == 0 {
					stack = append(stack, callee)
				}
			}
			if len(stack) > 0 && strings.HasPrefix(fn.Name, "debug/") && !strings.Contains(own.Name(), stack[0]) {
				fmt.Println(fn.Name, "has", stack, "for", own.Name())
			}
		}
	}
	fmt.Println(compared > 20000, inlined > 5000)
}
`;

for (const arch of arches) {
  test(`.gopclntab has the runtime's lines and inlined calls, and data is not executable, on ${arch}`, () => {
    const cwd = folderWith({ "main.go": source });
    const emulator =
      arch === (process.arch === "x64" ? "amd64" : "arm64") ? [] : [`qemu-${arch === "arm64" ? "aarch64" : "x86_64"}`];
    const libraries = emulator.length === 0 ? [] : ["-L", `/usr/${emulator[0].slice(5)}-linux-gnu`];
    for (const flag of ["-buildmode=exe", "-buildmode=pie", "-ldflags=-s"]) {
      assert.is(funcval(["build", flag, "main.go"], { cwd, env: { GOARCH: arch } }).stderr, "");
      const [command, ...words] = [...emulator, ...libraries, join(cwd, "main")];
      const { stdout, stderr } = run(command, words);
      assert.is((stdout + stderr).slice(0, 2000), "true true\n", flag);
      assert.not.match(run("readelf", ["-lW", "main"], { cwd }).stdout, /\.text .*\.rodata/);
      assert.is(run("readelf", ["-sW", "main"], { cwd }).stdout.includes("go:func.*"), flag !== "-ldflags=-s");
    }
  });
}

test("an inlined call finds its caller past thousands of others", () => {
  const calls = "\tat(i)\n".repeat(4500);
  const head = "package main\n\nvar words [4]int\nvar i = 1\n\nfunc at(n int) { words[n]++ }\n\nfunc main() {\n";
  const cwd = folderWith({ "main.go": `${head}${calls}\tat(i + 3)\n}\n` });
  assert.match(
    funcval(["run", "main.go"], { cwd }).stderr,
    /main\.at\(\.\.\.\)\n.*main\.go:6\nmain\.main\(.*\n.*main\.go:4509 /,
  );
});

test.run();
