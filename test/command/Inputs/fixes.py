"""Holds the fixes that cuda-lint offers to the comments `// safe`, `// unsafe` and `// no fix`.

Each marked line must have a finding, and no other line may have a safe fix.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

command = ["cuda-lint", "--format=json", *sys.argv[1:]]
report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
offered = {}
for found in report["findings"]:
    repeats = [note for note in found["notes"] if "is also dropped" in note["message"]]
    for place in [found, *repeats]:
        offered.setdefault((place["file"], place["line"]), "no fix")
    for fix in found["fixes"]:
        edit = fix["edits"][0]
        offered[edit["file"], edit["line"]] = "safe" if fix["safe"] else "unsafe"

wanted = {
    (str(path), number): marker[1]
    for path in Path().rglob("*.*")
    for number, line in enumerate(path.read_text().split("\n"), 1)
    if (marker := re.search(r"// (safe|unsafe|no fix)\b", line))
}
wrong = [
    f"{file}:{line}: {offered.get((file, line), 'no finding')}, not {wanted.get((file, line))}"
    for file, line in sorted({*wanted, *(at for at, kind in offered.items() if kind == "safe")})
    if offered.get((file, line)) != wanted.get((file, line))
]
sys.exit("\n".join(wrong) if wrong or not wanted else 0)
