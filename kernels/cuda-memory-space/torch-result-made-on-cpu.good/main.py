import sys
from pathlib import Path

import torch
from torch.utils.cpp_extension import load

here = Path(__file__).resolve().parent
name = here.name.replace("-", "_").replace(".", "_")
load(name, [str(here / "extension.cu")], extra_cuda_cflags=["-g", "-O0"], is_python_module=False)

x = torch.arange(1000.0, device="cuda")
out = torch.ops.fixture.squares(x)
torch.cuda.synchronize()
sys.exit(0 if torch.equal(out.cpu(), x.cpu() ** 2) else 1)
