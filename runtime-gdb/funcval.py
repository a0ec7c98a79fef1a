"""Teaches gdb the values and the goroutines of a program that funcval has built. See docs/debugging.md.

middle/metadata/dwarf-types.ts describes the types, and runtime-go/debugging/debugger.go the runtime's records.
"""

import re

import gdb

STATES = {1: "runnable", 2: "running", 3: "syscall", 4: "waiting", 6: "dead"}
LAYOUT = """goroutines image_base g_id g_status g_is_system g_wait_reason g_start g_m g_sp g_syscall_fp g_syscall_pc
m_id saved_fp saved_pc type_name""".split()


def read(address, size):
    return bytes(gdb.selected_inferior().read_memory(address, size))


def number(address, size=8):
    return int.from_bytes(read(address, size), "little")


class Runtime:
    """Has an attribute for each name in LAYOUT."""

    def __init__(self):
        text = gdb.execute("with language c -- output/x (long)&'runtime.debuggerLayout'", to_string=True)
        start = int(re.search("0x[0-9a-f]+", text)[0], 16)
        for index, name in enumerate(LAYOUT):
            setattr(self, name, number(start + 8 * index))

    def name_of_type(self, descriptor):
        at = number(self.image_base) + number(descriptor + self.type_name, 4) + 1
        length = shift = 0
        while True:
            byte = number(at, 1)
            length, shift, at = length | (byte & 127) << shift, shift + 7, at + 1
            if byte < 128:
                return read(at, length).decode(errors="replace")

    def goroutines_by_id(self):
        array, count = number(self.goroutines), number(self.goroutines + 8)
        records = (number(array + 8 * index) for index in range(count))
        living = (g for g in records if self.state(g) != "dead" and not number(g + self.g_is_system, 1))
        return dict(sorted((number(g + self.g_id), g) for g in living))

    def state(self, g):
        return STATES[number(g + self.g_status, 4)]

    def thread_of(self, g):
        wanted = number(number(g + self.g_m) + self.m_id, 4)
        return next(thread for thread in gdb.selected_inferior().threads() if thread.ptid[1] == wanted)

    def registers(self, g):
        """The program counter, stack pointer and frame pointer of a goroutine that is not running."""
        sp = number(g + self.g_sp)
        if self.state(g) == "syscall":
            return number(g + self.g_syscall_pc), sp, number(g + self.g_syscall_fp)
        return number(sp + self.saved_pc), sp + self.saved_pc + 8, number(sp + self.saved_fp)


def function_at(pc):
    block = gdb.current_progspace().block_for_pc(pc)
    while block is not None and block.function is None:
        block = block.superblock
    return hex(pc) if block is None else block.function.name


def place_of(pc):
    line = gdb.find_pc_line(pc)
    return function_at(pc) + (f" at {line.symtab.filename}:{line.line}" if line.symtab else "")


def type_named(name):
    """gdb keeps no names for pointer types, and those of structs apart from the rest."""
    if name.startswith("*"):
        target = type_named(name[1:])
        return None if target is None else target.pointer()
    for spelling in (name, f"struct {name}"):
        try:
            return gdb.lookup_type(spelling)
        except gdb.error:
            pass
    return None


class Printer:
    def __init__(self, value):
        self.value = value
        self.name = value.type.name


class Slice(Printer):
    def to_string(self):
        return f"{self.name} len {self.value['len']} cap {self.value['cap']}"

    def children(self):
        return ((str(index), self.value["array"][index]) for index in range(int(self.value["len"])))

    def display_hint(self):
        return "array"


class Channel(Printer):
    def to_string(self):
        return f"{self.name} len {self.value['qcount']} cap {self.value['dataqsiz']}" if self.value else "nil"


class Map(Printer):
    def to_string(self):
        return f"{self.name} len {self.value['used']}" if self.value else "nil"

    def groups(self):
        directory, table_count = self.value["dirPtr"], int(self.value["dirLen"])
        # A small map has one group in place of its directory, and a large one may list a table several times.
        if directory and table_count == 0:
            yield directory.cast(directory.type.target().target()["groups"].type["data"].type).dereference()
        for index in range(table_count):
            run = directory[index]["groups"]
            if directory[index]["index"] == index:
                yield from (run["data"][group] for group in range(int(run["lengthMask"]) + 1))

    def children(self):
        for group in self.groups() if self.value else ():
            for index in range(8):
                if int(group["ctrl"]) >> 8 * index & 0x80 == 0:
                    is_split = "keys" in group.type
                    yield "key", group["keys"][index] if is_split else group["slots"][index]["key"]
                    yield "value", group["elems"][index] if is_split else group["slots"][index]["elem"]

    def display_hint(self):
        return "map"


class Interface(Printer):
    def to_string(self):
        word = self.value[self.value.type.strip_typedefs().fields()[0]]
        if not word:
            return "nil"
        descriptor = word["Type"] if word.type.target().name == "runtime.itab" else word
        name, data = Runtime().name_of_type(int(descriptor)), int(self.value["data"])
        described = type_named(name)
        # Another package may have a type of the same name.
        if described is None or described.sizeof != number(int(descriptor)):
            return f"({name}) {data:#x}"
        is_direct = int(descriptor["TFlag"]) & 32
        value = gdb.Value(data.to_bytes(8, "little") if is_direct else read(data, described.sizeof), described)
        if name.startswith("*") and data:
            return f"({name}) &{value.dereference().format_string(max_depth=2)}"
        return f"({name}) {value.format_string()}"


class Function(Printer):
    def to_string(self):
        funcval = number(int(self.value.address))
        return function_at(number(funcval)) if funcval else "nil"


def printer_for(value):
    described = value.type.strip_typedefs()
    if described.code == gdb.TYPE_CODE_FUNC:
        # A func variable is data, and a function itself is code.
        is_data = value.address is not None and gdb.current_progspace().block_for_pc(int(value.address)) is None
        return Function(value) if is_data else None
    if described.code == gdb.TYPE_CODE_PTR:
        kind = {"map": Map, "hchan": Channel}.get((described.target().name or "").partition("<")[0])
        return kind(value) if kind else None
    if described.code != gdb.TYPE_CODE_STRUCT:
        return None
    if described.name in ("runtime.eface", "runtime.iface"):
        return Interface(value)
    fields = described.fields()
    is_slice = [field.name for field in fields] == ["array", "len", "cap"] and fields[0].type.code == gdb.TYPE_CODE_PTR
    return Slice(value) if is_slice else None


class InfoGoroutines(gdb.Command):
    """List the goroutines, with what each is doing and where."""

    def __init__(self):
        super().__init__("info goroutines", gdb.COMMAND_STACK)

    def invoke(self, _argument, _from_terminal):
        runtime = Runtime()
        for identity, g in runtime.goroutines_by_id().items():
            state, mark = runtime.state(g), " "
            if state == "running":
                thread = runtime.thread_of(g)
                mark, place = "*" if thread == gdb.selected_thread() else " ", f"on thread {thread.num}"
            elif number(g + runtime.g_start):
                place = f"before {function_at(number(number(g + runtime.g_start)))}"
            else:
                pc, _, fp = runtime.registers(g)
                while fp and number(fp) and function_at(pc - 1).startswith(("runtime.", "0x")):
                    pc, fp = number(fp + 8), number(fp)
                place = f"in {place_of(pc - 1)}"
            if state == "waiting":
                state = read(number(g + runtime.g_wait_reason), number(g + runtime.g_wait_reason + 8)).decode()
            print(f"{mark} {identity} [{state}] {place}")


class Goroutine(gdb.Command):
    """Run a command in a goroutine, as in "goroutine 7 bt" or "goroutine 7 frame apply all -q info locals".
    The command must not resume the program."""

    def __init__(self):
        super().__init__("goroutine", gdb.COMMAND_STACK)

    def invoke(self, argument, _from_terminal):
        identity, _, command = argument.strip().partition(" ")
        runtime = Runtime()
        g = runtime.goroutines_by_id().get(int(identity)) if identity.isdigit() else None
        if g is None or not command:
            raise gdb.GdbError('Write "goroutine N COMMAND", with an N that "info goroutines" lists.')
        if runtime.state(g) == "running":
            return gdb.execute(f"thread apply {runtime.thread_of(g).num} -q {command}")
        # The selected thread lends its registers.
        level = gdb.selected_frame().level()
        names = ["pc", "sp", "x29" if "aarch64" in gdb.newest_frame().architecture().name() else "rbp"]
        saved = [int(gdb.newest_frame().read_register(name)) for name in names]

        def load(values):
            for name, value in zip(names, values):
                gdb.newest_frame().select()
                gdb.execute(f"with language c -- set var ${name} = {value}")

        try:
            load(runtime.registers(g))
            gdb.execute(command)
        finally:
            load(saved)
            gdb.execute(f"select-frame {level}")


gdb.pretty_printers.append(printer_for)
InfoGoroutines()
Goroutine()
