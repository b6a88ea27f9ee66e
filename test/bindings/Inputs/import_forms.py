"""Writes one faulty program for each way to get at a binding, with the modules that they import."""

import sys
from pathlib import Path
from textwrap import indent

SOURCE = """'extern "C" __global__ void fill(float *out, int n) { out[0] = n; }'"""
MARK = "  # error: cuda-kernel-arguments\n"
BUILD = f"fill = cp.RawKernel({SOURCE}, 'fill')\n"
LAUNCH = "fill((1,), (32,), (cp.zeros(32, dtype=cp.float32),))" + MARK
CUPY = BUILD + LAUNCH
PYCUDA = (
    f"fill = SourceModule({SOURCE}).get_function('fill')\n"
    "fill(mem_alloc(128), block=(32, 1, 1))" + MARK
)
FALLBACK = "try:\n    import cupy as cp\nexcept ImportError:\n    "
CHAIN = 100

MODULES = {
    "base": "import cupy as cp",
    "cupy_shim": "from base import *",
    "gpu/__init__": "from .backend import cp",
    "gpu/backend": "import cupy as cp",
    "spaced/inner/backend": "import cupy as cp",
    "src/library/__init__": "import cupy as cp",
    "listed": "import numpy as cp\nsize = 1\n__all__ = ['size']",
    "chooser": "def backend():\n" + indent(FALLBACK + "return None\nreturn cp", "    "),
    "kernels/__init__": "from .filling import fill",
    "kernels/filling": "from gpu import cp\n" + BUILD,
    "kernels_again": "from kernels import *",
    "driver": "import pycuda.autoinit\nfrom pycuda.compiler import *\nfrom pycuda.driver import *",
    "link0": "import cupy as name0",
    **{f"link{n}": f"from link{n - 1} import name{n - 1}\nname{n} = name{n - 1}"
       for n in range(1, CHAIN + 1)},
    "wide/__init__": "".join(f"from . import part{n}\n" for n in range(60)) + "from base import cp",
    **{f"wide/part{n}": "" for n in range(60)},
}

CUPY_IMPORTS = {
    "package": "from gpu import cp",
    "attribute": "import gpu\ncp = gpu.cp",
    "dotted": "import spaced.inner.backend\ncp = spaced.inner.backend.cp",
    "gpu/own_package": "from . import cp",
    "gpu/deeper/parent": "from ..backend import cp",
    "tests/above": "from base import cp",
    "tests/src_layout": "from library import cp",
    "star": "from cupy_shim import *",
    "star_with_all": "import cupy as cp\nfrom listed import *",
    "long_chain": f"from link{CHAIN} import name{CHAIN} as cp",
    "wide_package": "from wide import cp",
    "several": "import os, cupy as cp",
    "semicolon": "x = '#'; import cupy as cp",
    "one_line_if": "import os\nif os.environ.get('GPU'): import cupy as cp",
    "one_line_else": "import os\nif os.environ.get('CPU'): import numpy as cp\nelse: import cupy as cp",
    "or_none": FALLBACK + "cp = None",
    "or_numpy": FALLBACK + "import numpy as cp",
    "suppressed": "import contextlib\nwith contextlib.suppress(ImportError): import cupy as cp",
    "continued": "import os, \\\n    cupy as cp",
    "parenthesised": "from base import (  # it's here\n    cp,\n)",
    "skipper": "import pytest\ncp = pytest.importorskip('cupy', minversion='12')",
    "importer": "from importlib import import_module as load\nNAME = 'cupy'\ncp = load(NAME)",
    "importer_of_own": "import importlib\ncp = importlib.import_module('.backend', 'gpu').cp",
    "dunder": "cp = __import__('cupy.cuda')",
    "by_getattr": "import base\ncp = getattr(base, 'cp')",
    "chosen": "import sys, cupy, numpy\ncp = cupy if sys.argv[1] else numpy",
    "helper": "from chooser import backend\ncp = backend()",
}

PROGRAMS = {
    **{name: f"{text}\n{CUPY}" for name, text in CUPY_IMPORTS.items()},
    "in_function": "def run():\n" + indent("import cupy as cp\n" + CUPY, "    "),
    "of_array": "import cupy\ndef run(x):\n" + indent("cp = cupy.get_array_module(x)\n" + CUPY, "    "),
    "lazy": "cp = None\ndef load():\n    global cp\n    if cp is None:\n        import cupy as cp\n"
            "def run():\n" + indent("load()\n" + CUPY, "    "),
    "guarded": FALLBACK + "cp = None\nif cp is not None:\n    " + BUILD + "def run():\n    " + LAUNCH,
    "tried_kernel": "try:\n    import cupy as cp\n    " + BUILD + "except ImportError:\n    pass\n" + LAUNCH,
    "star_of_cupy": "from cupy import *\n" + CUPY.replace("cp.", ""),
    "passed_on": "try:\n    from kernels_again import fill\nexcept Exception:\n    fill = None\n"
                 "fill((1,), (32,), (None,))" + MARK,
    "pycuda_passed_on": "from driver import SourceModule, mem_alloc\n" + PYCUDA,
    "pycuda_skipper": "import pytest\npytest.importorskip('pycuda.autoinit')\n"
                      "SourceModule = pytest.importorskip('pycuda.compiler').SourceModule\n"
                      "mem_alloc = __import__('pycuda.driver', fromlist=['x']).mem_alloc\n" + PYCUDA,
}

for name, text in {**MODULES, **PROGRAMS}.items():
    path = Path(sys.argv[1], name + ".py")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n")
