"""Downloads NVIDIA's CUDA headers from conda-forge, for `cuda-lint headers` and `tools/dev`.

usage: fetch.py FOLDER

FOLDER gets an include/ with the headers, and a licenses/ with NVIDIA's terms for them.
"""

from __future__ import annotations

import asyncio
import importlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

# conda's own library for its channels and packages. Later versions are up to three times as large.
RATTLER = "py-rattler==0.9.0"


class FetchError(Exception):
    """A failure whose message is all that the user needs."""


def load_rattler(folder: Path) -> ModuleType:
    """Installs the library in a scratch folder, which leaves the user's Python as it was."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    command += ["--only-binary=:all:", "--target", str(folder), RATTLER]
    pip = subprocess.run(command, capture_output=True, text=True, check=False)
    if pip.returncode != 0:
        raise FetchError(f"pip could not fetch {RATTLER}:\n{pip.stderr.strip()}")
    sys.path.insert(0, str(folder))
    importlib.import_module("rattler.package_streaming")
    return importlib.import_module("rattler")


def pinned_packages() -> dict[str, str]:
    """The SHA-256 of each package, by its path in the channel."""
    lines = Path(__file__).with_name("packages.txt").read_text().splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


async def download(rattler: ModuleType, packages: dict[str, str], folder: Path) -> None:
    client, channel = rattler.Client(), rattler.Channel("conda-forge").base_url
    for path, pinned in packages.items():
        try:
            digest, _ = await rattler.package_streaming.download_and_extract(
                client, channel + path, folder / Path(path).stem
            )
        except Exception as failure:  # The library's errors have no common base.
            raise FetchError(f"cannot download {path} from conda-forge: {failure}") from None
        if bytes(digest).hex() != pinned:
            raise FetchError(f"{path} does not have the SHA-256 that is pinned for it")


def gather(unpacked: Path, toolkit: Path) -> None:
    for package in unpacked.iterdir():
        for headers in package.glob("targets/*/include"):
            shutil.copytree(headers, toolkit / "include", dirs_exist_ok=True)
        shutil.copytree(package / "info/licenses", toolkit / "licenses" / package.name)
    # Clang takes a folder for a toolkit only if it has a bin/.
    (toolkit / "bin").mkdir()


def fetch(destination: Path) -> None:
    if destination.exists() and not (destination / "licenses").is_dir():
        raise FetchError(f"{destination} holds something else; move it away first")
    destination.parent.mkdir(parents=True, exist_ok=True)
    print("Downloading CUDA's headers from conda-forge", file=sys.stderr)
    # Beside the destination, so that one rename makes the whole set appear.
    with tempfile.TemporaryDirectory(dir=destination.parent) as name:
        scratch = Path(name)
        rattler = load_rattler(scratch / "library")
        asyncio.run(download(rattler, pinned_packages(), scratch / "packages"))
        gather(scratch / "packages", scratch / "new")
        if destination.exists():
            destination.rename(scratch / "old")
        (scratch / "new").rename(destination)
    print(f"NVIDIA's licences for them are in {destination / 'licenses'}", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        fetch(Path(sys.argv[1]).absolute())
    except (FetchError, OSError) as error:
        sys.exit(f"cuda-lint: error: {error}")
