"""excuse.py RELEASE: takes the snippets that CHANGELOG.md excuses out of a release's unpacked manual, and names each."""

import sys
from pathlib import Path

CHANGELOG = Path(__file__).resolve().parents[2] / "CHANGELOG.md"

# (release, page, the line on which the snippet opens, words of the changelog's entry)
EXCUSED = [("a19008e", "docs/architecture.md", 92, "`explain` describes stages and loops in other words")]

release = Path(sys.argv[1])
excused = [entry[1:] for entry in EXCUSED if entry[0] == release.name]
for page, line, words in excused:
    lines = (release / page).read_text().split("\n")
    if lines[line - 1] != "```cpp":
        sys.exit(f"no snippet opens at {page}:{line}")
    if words not in CHANGELOG.read_text():
        sys.exit(f"CHANGELOG.md does not excuse {page}:{line}: it lacks '{words}'")
    lines[line - 1] = "```"
    (release / page).write_text("\n".join(lines))
    print(f"excused: {page}:{line}, by '{words}'")
print(f"{len(excused)} snippets of {release.name} are excused")
