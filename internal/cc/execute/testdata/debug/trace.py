# For gdb: stops at every statement of the program's own source, and prints a line for each frame:
#   frame FUNCTION LINE PATH=VALUE...
# with the numbers in the variables that are declared above the line. A value is ? if it is optimized out.
import gdb


def leaves(path, value):
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_ARRAY:
        for i in range(min(kind.range()[1] + 1, 8)):
            yield from leaves(f"{path}[{i}]", value[i])
    elif kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        for field in kind.fields():
            yield from leaves(f"{path}.{field.name}", value[field])
    elif kind.code != gdb.TYPE_CODE_PTR:
        if value.is_optimized_out:
            yield f"{path}=?"
        else:
            yield f"{path}={float(value) if kind.code == gdb.TYPE_CODE_FLT else int(value)}"


def variables(frame, line):
    block = frame.block()
    while True:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and symbol.line < line:
                yield from leaves(f"{symbol.name}@{symbol.line}", symbol.value(frame))
        if block.function:
            return
        block = block.superblock


def show_frames():
    frame = gdb.newest_frame()
    while frame:
        line = frame.find_sal().line
        print("frame", frame.name(), line, *variables(frame, line))
        frame = frame.older()


class Stop(gdb.Breakpoint):
    def stop(self):
        show_frames()
        return False


for address in {row.pc for row in gdb.lookup_global_symbol("main").symtab.linetable() if row.line}:
    Stop(f"*{address}", internal=True)
gdb.execute("continue")
