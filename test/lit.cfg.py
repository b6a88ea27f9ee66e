"""The suite's settings. docs/contributing/development.md lists its substitutions and features."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

# lit runs this file with these two already set.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]


def find_toolkit() -> Path:
    nvcc = shutil.which("nvcc")
    roots = [
        os.environ.get("CUDA_HOME"),
        os.environ.get("CUDA_PATH"),
        nvcc and Path(nvcc).resolve().parent.parent,
        "/usr/local/cuda",
        Path(config.source_dir, ".deps/cuda"),
    ]
    found = [Path(root) for root in roots if root and Path(root, "include/cuda.h").exists()]
    if not found:
        lit_config.fatal("no CUDA headers: set CUDA_HOME, or run the tests with tools/dev test")
    return found[0]


toolkit = find_toolkit()
build = Path(config.build_dir)

config.name = "cuda-lint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(config.source_dir, "test"))
config.test_exec_root = str(build / "test")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools_dir, str(toolkit / "bin"), os.environ["PATH"]]
)
config.environment["CUDA_HOME"] = str(toolkit)
# One cache for the whole suite, so that precompiled headers are built once.
config.environment["CUDA_LINT_CACHE_DIR"] = str(build / "test-cache")
# Headers that the user has downloaded must not stand in for a toolkit that a test has hidden.
config.environment["XDG_DATA_HOME"] = str(build / "test-data")
# LLVM's allocators poison memory in inline code, which its prebuilt libraries never undo.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0"

config.substitutions += [
    ("%cuda", str(toolkit)),
    ("%root", config.source_dir),
    ("%build", str(build)),
    ("%python", sys.executable),
    # The distribution's Selenium belongs to its own Python.
    ("%selenium", f"env PYTHONPATH={config.source_dir}/test /usr/bin/python3"),
    ("%verify", f"{sys.executable} {config.source_dir}/test/verify.py"),
]

features = {
    "browser": shutil.which("chromedriver")
    and subprocess.run("/usr/bin/python3 -c 'import selenium' 2>&-", shell=True).returncode == 0,
    "gpu": Path("/dev/nvidiactl").exists(),
    "cuda12-headers": Path(config.source_dir, ".deps/cuda12").exists(),
    "nvtx": (toolkit / "include/nvtx3").is_dir(),
    "opengl": Path("/usr/include/GL/gl.h").exists(),
    "sanitized": config.sanitized,
    "unprivileged": os.geteuid() != 0,
}
for program in (
    "nvcc",
    "bear",
    "meson",
    "git",
    "pre-commit",
    "clang-tidy",
    "code-server",
    "actionlint",
):
    features[program] = bool(shutil.which(program, path=config.environment["PATH"]))
for library in ("cudnn", "nccl"):
    folders = (toolkit / "include", Path("/usr/include"), *Path("/usr/include").glob("*-linux-gnu"))
    features[library] = any((folder / f"{library}.h").exists() for folder in folders)
config.available_features.update(name for name, present in features.items() if present)
