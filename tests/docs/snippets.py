"""Holds the manual's code blocks to the truth.

snippets.py generate OUT.cpp PAGE...    each ```cpp block becomes a test; an ```output block right after it is
                                        what it must print
snippets.py paste OUT.cpp PAGE          the page's first block, a whole program, as it stands, and each later one
                                        as a function after it
snippets.py check-quotations PAGE...    each ```c++ block must occur in a source file, whitespace apart; a line
                                        of ... or // ... stands for lines left out
"""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SNIPPET = re.compile(r"^```cpp\n(.*?)^```\n(?:\s*```output\n(.*?)\n```)?", re.M | re.S)
QUOTATION = re.compile(r"^```c\+\+\n(.*?)^```", re.M | re.S)
INCLUDE = re.compile(r"^#include .*", re.M)
# A local class can have no member template, so definitions move out of the function.
STRUCT = re.compile(r"^(?:template .*\n)?struct .*\{(?:.*\};$|(?s:.*?)^\};)", re.M)
HEADERS = "weft/weft.hpp doctest/doctest.h cassert cstdint iomanip iostream tuple vector printed_by.hpp".split()


def generate(pages):
    includes, tests = ["#undef NDEBUG", *(f"#include <{header}>" for header in HEADERS)], []
    for page in pages:
        text = page.read_text()
        for match in SNIPPET.finditer(text):
            code, output = match.groups()
            line = text.count("\n", 0, match.start(1)) + 1
            includes += INCLUDE.findall(code)
            structs = "\n".join(STRUCT.findall(code))
            code = re.sub(r"^int main\(\) \{$", "{", code, flags=re.M)
            body = STRUCT.sub(lambda struct: "\n" * struct[0].count("\n"), INCLUDE.sub("", code))
            check = "CHECK_NOTHROW(printed_by(run))"
            if output is not None:
                check = f"CHECK(printed_by(run) == {json.dumps(output)})"
            tests.append(
                f"namespace snippet_{len(tests)} {{\nusing namespace weft;\nusing namespace weft::literals;\n"
                f'{structs}\nvoid run() {{\n#line {line} "{page}"\n{body}}}\n'
                f'TEST_CASE("{page.name}:{line}") {{ {check}; }}\n}}\n'
            )
    if not tests:
        sys.exit("the pages have no snippet")
    return "\n".join([*dict.fromkeys(includes), *tests])


def paste(page):
    program, *bodies = (match[1] for match in SNIPPET.finditer(page.read_text()))
    return program + "".join(f"void snippet_{i}() {{\n{body}}}\n" for i, body in enumerate(bodies))


def squeezed(code):
    return "".join(code.split())


def stray_quotations(pages):
    folders = "include", "src", "examples", "bench", "tests"
    sources = [squeezed(path.read_text()) for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp")]
    for page in pages:
        for quotation in QUOTATION.findall(page.read_text()):
            parts = [squeezed(part) for part in re.split(r"^ *(?:// )?\.\.\.$", quotation, flags=re.M)]
            if not any(all(part in source for part in parts) for source in sources):
                yield f"{page} quotes code that no source file holds:\n{quotation}"


if sys.argv[1] == "generate":
    Path(sys.argv[2]).write_text(generate(map(Path, sys.argv[3:])))
elif sys.argv[1] == "paste":
    Path(sys.argv[2]).write_text(paste(Path(sys.argv[3])))
else:
    sys.exit("\n".join(stray_quotations(map(Path, sys.argv[2:]))) or None)
