"""seeds.py FOLDER: writes the fuzzer's first inputs, of the types and ranks that it asks for."""

import sys
from itertools import product
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
arrays = ("b1", (5,)), ("f2", (2, 3)), ("c8", (2,)), ("i8", (2, 1, 3)), ("i8", (2, 0, 3)), ("i4,i4", (1,))
for n, ((code, shape), byte_order, order, version) in enumerate(product(arrays, "<>", "CF", (1, 2, 3))):
    with open(folder / f"seed{n}", "wb") as file:
        np.lib.format.write_array(file, np.ones(shape, byte_order + code, order), (version, 0))
