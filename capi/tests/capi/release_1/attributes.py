#!/usr/bin/env python3
"""Edits the attributes of a function, runs target-rewrite, and writes an object.

python3 attributes.py PREFIX/lib/libfirabi_capi.so weigh.fir weigh.o
cc caller.c weigh.o && ./a.out
"""

import argparse
import ctypes
import sys
from ctypes import POINTER, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

ARGUMENTS, RESULTS = 0, 1
EMIT_OBJECT = 0


class Handle(ctypes.Structure):
    """A context, module, function or error. The library tells them apart."""

    _fields_ = (("id", c_uint64),)


class Buffer(ctypes.Structure):
    _fields_ = (("id", c_uint64), ("data", c_void_p), ("size", c_size_t))


Visitor = ctypes.CFUNCTYPE(c_bool, Handle, c_void_p)

# The parameters of each function that we use, as in firabi.h. Each returns an error.
POSITION = [Handle, c_uint32, c_size_t]
PARAMETERS: dict[str, list[Any]] = {
    "buffer_destroy": [Buffer],
    "context_create": [POINTER(Handle)],
    "context_destroy": [Handle],
    "context_set_option": [Handle, c_char_p, c_char_p],
    "module_parse": [Handle, c_char_p, c_size_t, POINTER(Handle)],
    "module_run_passes": [Handle, c_char_p],
    "module_emit": [Handle, c_uint32, POINTER(Buffer)],
    "module_find_function": [Handle, c_char_p, POINTER(Handle)],
    "module_walk_functions": [Handle, Visitor, c_void_p],
    "function_get_name": [Handle, POINTER(Buffer)],
    "function_get_type": [Handle, POINTER(Buffer)],
    "function_set_attribute": [*POSITION, c_char_p, c_char_p],
    "function_remove_attribute": [*POSITION, c_char_p],
    "function_set_attributes": [*POSITION, c_char_p],
    "function_get_all_attributes": [Handle, c_uint32, POINTER(Buffer)],
    "function_set_all_attributes": [Handle, c_uint32, c_char_p],
}


class FirabiError(Exception):
    """An error that the library returned."""


class Firabi:
    """Calls the library, and raises its errors."""

    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path.absolute()))
        for name, parameters in PARAMETERS.items():
            function = getattr(self.library, f"firabi_{name}")
            function.argtypes, function.restype = parameters, Handle
        self.library.firabi_error_message.argtypes = [Handle]
        self.library.firabi_error_message.restype = c_char_p
        self.library.firabi_error_destroy.argtypes = [Handle]

    def call(self, name: str, *arguments: object) -> None:
        encoded = [it.encode() if isinstance(it, str) else it for it in arguments]
        error = getattr(self.library, f"firabi_{name}")(*encoded)
        if error.id != 0:
            message = self.library.firabi_error_message(error).decode()
            self.library.firabi_error_destroy(error)
            raise FirabiError(message)

    def handle(self, name: str, *arguments: object) -> Handle:
        out = Handle()
        self.call(name, *arguments, out)
        return out

    def content(self, name: str, *arguments: object) -> bytes:
        out = Buffer()
        self.call(name, *arguments, out)
        content = ctypes.string_at(out.data, out.size)
        self.call("buffer_destroy", out)
        return content

    def text(self, name: str, *arguments: object) -> str:
        return self.content(name, *arguments).decode()

    def functions(self, module: Handle) -> list[Handle]:
        found: list[Handle] = []

        def visit(function: Handle, _: object) -> bool:
            found.append(Handle(function.id))
            return True

        self.call("module_walk_functions", module, Visitor(visit), None)
        return found


def show(firabi: Firabi, module: Handle, stage: str) -> None:
    for function in firabi.functions(module):
        name = firabi.text("function_get_name", function)
        arguments = firabi.text("function_get_all_attributes", function, ARGUMENTS)
        results = firabi.text("function_get_all_attributes", function, RESULTS)
        print(f"{stage}: {name} {firabi.text('function_get_type', function)}")
        print(f"  {arguments} -> {results}")


def translate(firabi: Firabi, context: Handle, fir: bytes) -> bytes:
    firabi.call("context_set_option", context, "opt-level", "2")
    module = firabi.handle("module_parse", context, fir, len(fir))

    weigh = firabi.handle("module_find_function", module, "weigh")
    firabi.call("function_remove_attribute", weigh, ARGUMENTS, 1, "example.draft")
    firabi.call("function_set_attribute", weigh, ARGUMENTS, 1, "llvm.readonly", "unit")
    firabi.call("function_set_attributes", weigh, ARGUMENTS, 2, "{llvm.noalias, llvm.align = 8}")
    firabi.call("function_set_all_attributes", weigh, RESULTS, "[{llvm.noundef}]")
    show(firabi, module, "edited")

    # The point may become two arguments. Each attribute moves with its own. `weigh` is now stale.
    firabi.call("module_run_passes", module, "target-rewrite")
    show(firabi, module, "rewritten")
    return firabi.content("module_emit", module, EMIT_OBJECT)


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("library", "fir", "object"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()

    firabi = Firabi(paths.library)
    context = firabi.handle("context_create")
    try:
        paths.object.write_bytes(translate(firabi, context, paths.fir.read_bytes()))
    finally:
        # The module goes with it.
        firabi.call("context_destroy", context)


if __name__ == "__main__":
    try:
        main()
    except (FirabiError, OSError) as error:
        sys.exit(f"error: {error}")
