"""Puts the findings of a text report in the order of their lines, whatever their severity."""

import re
import sys

findings = re.split(r"^(?=\S+:\d+:\d+: (?:warning|error): )", sys.stdin.read(), flags=re.M)[1:]
print(*sorted(findings, key=lambda text: int(text.split(":")[1])), sep="")
