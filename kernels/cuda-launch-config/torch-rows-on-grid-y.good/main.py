import sys
from pathlib import Path

import torch
from torch.utils.cpp_extension import load

here = Path(__file__).resolve().parent
name = here.name.replace("-", "_").replace(".", "_")
load(name, [str(here / "extension.cu")], extra_cuda_cflags=["-g", "-O0"], is_python_module=False)

table = torch.ones(70000, 8).cuda()
torch.ops.fixture.double_in_place(table)
sys.exit(0 if bool((table.cpu() == 2).all()) else 1)
