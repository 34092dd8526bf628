"""excuse.py RELEASE: takes snippets out of a release's unpacked manual.

Those are the ones that CHANGELOG.md excuses, which it names, and the ones that today's manual holds letter for letter,
with their output, since ./dev test runs them.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SNIPPET = re.compile(r"^```cpp\n.*?^```\n(?:\s*```output\n.*?\n```)?", re.M | re.S)

# (release, page, the line on which the snippet opens, words of the changelog's entry)
EXCUSED = [("a19008e", "docs/architecture.md", 92, "`explain` describes stages and loops in other words")]


def pages_of(root):
    return [page for page in (root / "README.md", *root.glob("docs/*.md")) if page.name != "embedding.md"]


release = Path(sys.argv[1])
excused = [entry[1:] for entry in EXCUSED if entry[0] == release.name]
for page, line, words in excused:
    lines = (release / page).read_text().split("\n")
    if lines[line - 1] != "```cpp":
        sys.exit(f"no snippet opens at {page}:{line}")
    if words not in (ROOT / "CHANGELOG.md").read_text():
        sys.exit(f"CHANGELOG.md does not excuse {page}:{line}: it lacks '{words}'")
    lines[line - 1] = "```"
    (release / page).write_text("\n".join(lines))
    print(f"excused: {page}:{line}, by '{words}'")

today = {snippet for page in pages_of(ROOT) for snippet in SNIPPET.findall(page.read_text())}
unchanged = 0
for page in pages_of(release):
    text = page.read_text()
    unchanged += sum(snippet in today for snippet in SNIPPET.findall(text))
    page.write_text(SNIPPET.sub(lambda match: match[0].replace("cpp", "", match[0] in today), text))
print(f"{len(excused)} snippets of {release.name} are excused, and {unchanged} are in today's manual")
