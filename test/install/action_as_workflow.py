"""Prints a workflow with the inputs and the steps of a composite action, for actionlint."""

import sys
from pathlib import Path

import yaml

action = yaml.safe_load(Path(sys.argv[1]).read_text())
inputs = {name: {"type": "string"} for name in action["inputs"]}
job = {"runs-on": "ubuntu-24.04", "steps": action["runs"]["steps"]}
print(yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}))
