"""Writes random operands, and NumPy's results for them, to the folder that is named."""

import sys
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

random = np.random.default_rng(1)
left = random.integers(-128, 128, (2, 1, 9, 37), dtype=np.int8)
right = random.integers(-128, 128, (3, 37, 21), dtype=np.int8)
image = random.integers(0, 256, (19, 83), dtype=np.uint8)
table = random.standard_normal((6, 300)).astype(np.float32)
table[2, 17] = np.nan
scores = np.round(4 * random.standard_normal(500)).astype(np.float32)
scores[::97] = np.nan
labels = random.integers(0, 7, 300, dtype=np.int32)
totals = np.zeros((7, 6))
np.add.at(totals, labels, table.T)

arrays = {
    "left": left,
    "right": right,
    "product": left.astype(np.int32) @ right.astype(np.int32),
    "image": image,
    "filtered": np.median(sliding_window_view(image, (5, 5)), axis=(2, 3)).astype(np.uint8),
    "table": table,
    "gram": table.astype(np.float64) @ table.T,
    "column_medians": np.median(table, axis=0),
    "row_medians": np.median(table, axis=1),
    "labels": labels,
    "totals": totals,
    "scores": scores,
    "argsort": np.argsort(scores, kind="stable"),
}
folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for name, array in arrays.items():
    np.save(folder / name, array)
