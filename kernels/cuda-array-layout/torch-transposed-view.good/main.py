import sys
from pathlib import Path

import torch
from torch.utils.cpp_extension import load

here = Path(__file__).resolve().parent
name = here.name.replace("-", "_").replace(".", "_")
load(name, [str(here / "extension.cu")], extra_cuda_cflags=["-g", "-O0"], is_python_module=False)

table = torch.arange(35.0).reshape(5, 7)
sums = torch.ops.fixture.column_sums(table.cuda())
sys.exit(0 if torch.equal(sums.cpu(), table.sum(0)) else 1)
