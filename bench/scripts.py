"""Unchanged Lua scripts with and without install(), and what install() itself costs."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

from harness import ENVIRONMENT, HERE, Row, numbers_printed_by


@dataclass(frozen=True)
class Library:
    variable: str  # names its checkout
    folder: str


@dataclass(frozen=True)
class Script:
    label: str
    name: str  # in scripts.lua
    library: Library | None
    target: float | None  # None for a call too small to accelerate
    tolerance: float = 0


MATRIX = Library("ACCEL_TEST_LUA_MATRIX", "lua")
LUAFFT = Library("ACCEL_TEST_LUAFFT", "src")
LUASF = Library("ACCEL_TEST_LUASF", "src")

SCRIPTS = [
    Script("lua-matrix a * b, 400x400", "mul", MATRIX, 200, 1e-12),
    Script("lua-matrix invert, 400x400", "invert", MATRIX, 200),
    Script("luafft fft, 16,384 points", "fft", LUAFFT, 30, 1e-10),
    Script("LuaSF correlation, 200k pairs", "correlation", LUASF, 30),
    Script("table.sort, 2M numbers", "sort", None, 15),
    Script("lua-matrix mul, 2x2", "small_mul", MATRIX, None),
    Script("lua-matrix det, 2x2", "small_det", MATRIX, None),
    Script("LuaSF sum, 3 numbers", "small_sum", LUASF, None),
    Script("table.sort, 3 numbers", "small_sort", None, None),
]

# A small call may take this many times the original's time, or this many seconds more.
SMALL_FACTOR, SMALL_EXTRA = 1.2, 100e-9
INVERSE_ERROR = 1e-9
STARTS_PER_TURN = 20
MILLION = 1e6


def flaw_of(script: Script, plain: float, ours: float) -> str | None:
    if script.name == "invert":
        return None if ours <= min(plain, INVERSE_ERROR) else f"the inverse is off by {ours:.1e}"
    return None if abs(ours - plain) <= script.tolerance * abs(plain) else "the answer differs"


def time_script(script: Script, options: argparse.Namespace, path: str) -> Iterator[Row]:
    # The calls that take seconds in plain Lua vary too little to be worth repeating.
    repeats = options.repeats if script.target else 10 * options.repeats
    plain_repeats = 1 if script.library is MATRIX and script.target else repeats
    commands = [
        [HERE / "scripts.lua", script.name, plain_repeats],
        ["-l", "accel.auto", HERE / "scripts.lua", script.name, repeats],
    ]
    turns = [
        [numbers_printed_by(options.lua, *command, LUA_PATH_5_4=path) for command in commands]
        for _ in range(options.rounds)
    ]
    flaw = next(filter(None, (flaw_of(script, plain[2], ours[2]) for plain, ours in turns)), None)
    (plain_first, plain), (first, best) = (
        [min(turn[who][which] for turn in turns) for which in (0, 1)] for who in (0, 1)
    )
    if script.target is None:
        target = round(plain / max(SMALL_FACTOR * plain, plain + SMALL_EXTRA), 2)
        label = f"{script.label}, a million times"
        yield Row(label, "plain Lua", plain * MILLION, best * MILLION, target, flaw, True)
        return
    yield Row(script.label, "plain Lua", plain, best, script.target, flaw, True)
    label = f"{script.label}, first call"
    yield Row(label, "plain Lua", plain_first, first, script.target, flaw, True)


def seconds_to_run(lua: str, code: str) -> float:
    start = time.perf_counter()
    subprocess.run([lua, "-e", code], env=ENVIRONMENT, check=True)
    return time.perf_counter() - start


def time_start(options: argparse.Namespace) -> Row:
    find_blas = "require 'accel.native'; io.write(io.open('/proc/self/maps'):read 'a')"
    maps = subprocess.check_output([options.lua, "-e", find_blas], env=ENVIRONMENT, text=True)
    blas = next(word for word in maps.split() if "libopenblas" in word)
    codes = [f"assert(package.loadlib([[{blas}]], '*'))", "require 'accel'.install()"]
    turns = [
        [seconds_to_run(options.lua, code) for code in codes]
        for _ in range(options.rounds * STARTS_PER_TURN)
    ]
    bare, ours = (min(times) for times in zip(*turns, strict=True))
    return Row("start and install()", "lua5.4 loading OpenBLAS", bare, ours, 0.5, None, True)


def compare_scripts(options: argparse.Namespace) -> Iterator[Row]:
    for script in SCRIPTS:
        path = os.environ.get("LUA_PATH_5_4", ";;")
        if script.library:
            checkout = os.environ.get(script.library.variable)
            if not checkout:
                advice = f"set {script.library.variable} to the library's checkout"
                print(f"{script.label} is left out: {advice}", file=sys.stderr)
                continue
            path = f"{checkout}/{script.library.folder}/?.lua;{path}"
        yield from time_script(script, options, path)
    yield time_start(options)
