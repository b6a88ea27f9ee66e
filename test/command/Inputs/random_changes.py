"""Changes a tree at random, and after each change compares a warm run's report with a cold one's.

usage: random_changes.py FOLDER SEED STEPS

Every version of a header or module holds a number of its own, which a finding then quotes.
"""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

top, seed, steps = Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3])
choose = random.Random(seed)
numbers = iter(range(1000, 10000, 2))

# The first three are included by the source, and the last by the toolkit's precompiled header.
INCLUDED = ["plain.h", "sub/nested.h", "table.inc", "kit/detail.h"]
# The source and the toolkit only ask whether these exist.
TESTED = ["optional.h", "kit/feature.h"]
# In the order of the search. Some are links, or lie behind one.
FOLDERS = ["tree/src", "tree/inc", "tree/linked", "cpath", "system", "kit/include", "c-path"]
LINKS = {"tree/linked": ["tree/v1", "tree/v2", "v3"], "system": ["s1", "s2"], "kit": ["k1", "k2"]}
ENVIRONMENT = {
    "CUDA_LINT_CACHE_DIR": str(top / "cache"),
    "CUDA_HOME": str(top / "kit"),
    "CPATH": str(top / "cpath"),
    "C_INCLUDE_PATH": str(top / "c-path"),
}
FLAGS = ["-Iinc", "-Ilinked", "-isystem", "../system", "-include", "forced.h", "@flags.rsp"]


def macro(name):
    return Path(name).stem.upper()


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write(name, text):
    path = top / name
    path.parent.mkdir(parents=True, exist_ok=True)
    remove(path)
    path.write_text(text)


def link(name, target):
    path = top / name
    path.parent.mkdir(parents=True, exist_ok=True)
    remove(path)
    path.symlink_to(top / target)


def header(name):
    number = next(numbers)
    return (
        f"#if __has_include_next(<{name}>)\n#define {macro(name)} {number}\n"
        f"#else\n#define {macro(name)} {number + 1}\n#endif\n"
    )


def test_of(name):
    return f"#if __has_include(<{name}>)\n#define {macro(name)} 20\n#endif\n"


def python_module():
    return f"COUNT = {next(numbers)}\n"


def java_class():
    return f"class Sizes {{ static final int BYTES = {next(numbers)}; }}\n"


def ptx():
    return f".version 8.0\n.visible .entry kernel{next(numbers)}() {{ ret; }}\n"


def make_tree():
    shutil.rmtree(top, ignore_errors=True)
    (top / "tree/.git").mkdir(parents=True)
    for name, targets in LINKS.items():
        for target in targets:
            (top / target).mkdir(parents=True)
        link(name, targets[0])
    real = Path(os.environ["CUDA_HOME"], "include")
    for kit in LINKS["kit"]:
        write(
            f"{kit}/include/cuda_runtime.h",
            f'#pragma once\n#include "{real}/cuda_runtime_api.h"\n'
            f"#if __has_include(<kit/detail.h>)\n#include <kit/detail.h>\n#endif\n"
            + test_of("kit/feature.h"),
        )
        write(f"{kit}/include/cuda.h", f'#include "{real}/cuda.h"\n')
        write(f"{kit}/include/kit/detail.h", header("kit/detail.h"))
    source = "#include <cuda_runtime.h>\n" + test_of("optional.h")
    for name in INCLUDED[:-1]:
        write(f"c-path/{name}", header(name))
        source += f'#include "{name}"\n'
    for name in [*INCLUDED, *TESTED, "forced.h", "flag"]:
        source += (
            f"#ifdef {macro(name)}\nint clear_{macro(name)}(void **out) {{\n"
            f"  return cudaMalloc(out, 1) || cudaMemset(*out, 0, {macro(name)});\n}}\n#endif\n"
        )
    write("tree/src/main.c", source)
    write("tree/inc/forced.h", header("forced.h"))
    write("tree/flags.rsp", "-DFLAG=10\n")
    write(
        "tree/driver/load.c",
        "#include <cuda.h>\n"
        "int load(CUmodule *module, CUfunction *function) {\n"
        '  if (cuModuleLoad(module, "image.ptx")) return 1;\n'
        '  cuModuleGetFunction(function, *module, "kernel");\n  return 0;\n}\n',
    )
    write("tree/driver/image.ptx", ptx())
    write(
        "tree/py/host.py",
        "import numpy\nimport pycuda.autoinit\nimport pycuda.driver as cuda\n"
        "from sizes import COUNT\n"
        "cuda.memcpy_htod(cuda.mem_alloc(1), numpy.zeros(COUNT, numpy.uint8))\n",
    )
    write("tree/py/sizes.py", python_module())
    write(
        "tree/java/Host.java",
        "import jcuda.*;\nimport static jcuda.runtime.JCuda.*;\n"
        "class Host { static void clear(Pointer out) {\n"
        "  cudaMalloc(out, 1);\n  cudaMemset(out, 0, Sizes.BYTES);\n} }\n",
    )
    write("tree/java/Sizes.java", java_class())


def existing(names):
    return [name for name in names if os.path.lexists(top / name)]


def pick_file():
    """A path that matters, and a new text for it. Existing files are as likely as all the others."""
    name = choose.choice([*INCLUDED, *TESTED, "forced.h", "python", "java", "device"])
    if name == "python":
        places, make = ["tree/py/sizes.py", "tree/py/sizes/__init__.py"], python_module
    elif name == "java":
        places, make = ["tree/java/Sizes.java"], java_class
    elif name == "device":
        places, make = ["tree/driver/image.ptx", "tree/images/image.ptx"], ptx
    else:
        places, make = [f"{folder}/{name}" for folder in FOLDERS], lambda: header(name)
    return choose.choice(choose.choice([places, existing(places) or places])), make()


def write_file():
    name, text = pick_file()
    write(name, text)
    return name


def edit_keeping_size_and_time():
    name, text = pick_file()
    path = top / name
    if path.is_file():
        before = path.stat()
        path.write_text(text)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    return name


def remove_file():
    name, _ = pick_file()
    remove(top / name)
    return name


def link_file():
    name, text = pick_file()
    target = f"{choose.choice(['tree/pool', 'pool'])}/{next(numbers)}{Path(name).suffix}"
    write(target, text)
    link(name, target)
    return f"{name} to {target}"


def turn_file_into_folder():
    name, _ = pick_file()
    remove(top / name)
    (top / name).mkdir(parents=True)
    return name


def relink_folder():
    name = choose.choice(list(LINKS))
    link(name, choose.choice(LINKS[name]))
    return name


def move_folder_away_or_back():
    path = top / choose.choice(["tree/inc", "cpath", "c-path", "s1/kit", "tree/v1/sub"])
    away = top / "away" / str(path.relative_to(top)).replace("/", "-")
    away.parent.mkdir(exist_ok=True)
    if path.exists():
        remove(away)
        path.rename(away)
    elif away.exists():
        away.rename(path)
    return path


def write_response_file():
    write("tree/flags.rsp", f"-DFLAG={next(numbers)} {choose.choice(['', '-I../v3'])}\n")
    return "tree/flags.rsp"


CHANGES = [
    *[write_file, link_file, remove_file] * 3,
    *[edit_keeping_size_and_time, relink_folder, move_folder_away_or_back] * 2,
    turn_file_into_folder,
    write_response_file,
]


def lint(*options):
    command = ["cuda-lint", "-j1", "--format=json", *options, "--", *FLAGS]
    run = subprocess.run(
        command, cwd=top / "tree", env=os.environ | ENVIRONMENT, capture_output=True, check=False
    )
    assert run.stdout, run.stderr.decode()
    return run.returncode, json.loads(run.stdout)


def main():
    make_tree()
    _, first = lint()
    reported = {found["file"] for found in first["findings"] if found["severity"] == "error"}
    assert reported == {"src/main.c", "driver/load.c", "py/host.py", "java/Host.java"}, first
    reports = set()
    for step in range(steps):
        change = choose.choice(CHANGES)
        print(step, change.__name__, change())
        warm, cold = lint(), lint("--no-cache")
        if warm != cold:
            for label, one, other in (("warm", warm[1], cold[1]), ("cold", cold[1], warm[1])):
                for key in ("findings", "files"):
                    for item in one[key]:
                        if item not in other[key]:
                            print(f"only {label}:", item)
            sys.exit(f"seed {seed}: the warm run differs after step {step}")
        reports.add(json.dumps(cold))
    assert len(reports) > steps / 4, "too few of the changes mattered"


main()
