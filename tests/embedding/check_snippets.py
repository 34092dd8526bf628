"""Checks that each snippet in docs/embedding.md is an excerpt of a file that CI builds or runs."""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def without_indentation(text: str) -> str:
    return "\n" + "\n".join(line.strip() for line in text.splitlines()) + "\n"


def main() -> int:
    files = [*HERE.rglob("*"), *(ROOT / "examples/dense_layer").iterdir()]
    sources = [without_indentation(path.read_text(errors="replace")) for path in files if path.is_file()]
    snippets = re.findall(r"^```\w*\n(.*?)^```", (ROOT / "docs/embedding.md").read_text(), re.M | re.S)
    strays = [s for s in snippets if not any(without_indentation(s) in source for source in sources)]
    for snippet in strays:
        print(f"docs/embedding.md has a snippet that no checked file holds:\n{snippet}")
    print(f"{len(snippets) - len(strays)} of {len(snippets)} snippets are checked")
    return 1 if strays or not snippets else 0


if __name__ == "__main__":
    sys.exit(main())
