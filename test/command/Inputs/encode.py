"""encode.py FILE FOLDER: saves the file there again in each way that editors do."""

import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
comment = "is dropped."
forms = {
    "crlf": text.replace("\n", "\r\n").encode(),
    "cr": text.replace("\n", "\r").encode(),
    "bom": text.encode("utf-8-sig"),
    "latin1": text.replace(comment, "est ignor\xe9").encode("latin-1"),
    # The last byte of this comment is that of a backslash.
    "gbk": text.replace(comment, "\u8aa0").encode("gbk"),
    "utf16": text.encode("utf-16"),
    "utf16be": ("\ufeff" + text).encode("utf-16-be"),
    "utf32be": ("\ufeff" + text).encode("utf-32-be"),
    "utf32": text.encode("utf-32"),
}
assert b"\\\n" in forms["gbk"]
for name, data in forms.items():
    Path(sys.argv[2], f"{name}.cpp").write_bytes(data)
