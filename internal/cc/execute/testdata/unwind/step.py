# For gdb: steps through outer() and all that it calls. At every instruction, unwinding
# must lead to main's frame, with the registers that calls preserve as they were there.
import gdb

gdb.execute("break *outer")
gdb.execute("continue")
if "aarch64" in gdb.newest_frame().architecture().name():
    names = ["sp", "pc"] + [f"x{i}" for i in range(19, 30)] + [f"d{i}.u" for i in range(8, 16)]
else:
    names = ["rsp", "rip", "rbx", "rbp", "r12", "r13", "r14", "r15"]


def registers_of_main():
    frame = gdb.newest_frame()
    while frame.name() != "main":
        frame = frame.older()
    frame.select()
    return [int(gdb.parse_and_eval("(unsigned long)$" + name)) for name in names]


before, steps = registers_of_main(), 0
while gdb.newest_frame().name() != "main":
    assert registers_of_main() == before, f"at {gdb.newest_frame().pc():#x} in {gdb.newest_frame().name()}"
    gdb.execute("stepi", to_string=True)
    steps += 1
assert steps > 100
print("all frames are right")
