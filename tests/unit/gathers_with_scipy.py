"""Compares weft's gathers with NumPy's and scipy.ndimage's. The arguments are the command that runs save_gathers.cpp."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import ndimage

random = np.random.default_rng(1)
volume = random.uniform(-1, 1, (14, 11, 3)).astype(np.float32)
at = random.uniform(-30, 40, (3, 20, 70))
at[:, :10] = random.uniform(0, 1, (3, 10, 70)) * (np.array(volume.shape) - 1)[:, None, None]
indices = random.integers(-3, 17, (3, 200), dtype=np.int32)

close = {"zoom": ndimage.zoom(volume, (50 / 14, 1, 4 / 3), order=1, mode="nearest", grid_mode=True)}
for mode in ["nearest", "mirror", "reflect", "grid-wrap", "grid-constant"]:
    for order in [0, 1]:
        options = dict(order=order, mode=mode, cval=7)
        close[f"volume_{mode}_{order}"] = ndimage.map_coordinates(volume, at, **options)
        channels = [ndimage.map_coordinates(volume[..., k], at[:2], **options) for k in range(3)]
        close[f"image_{mode}_{order}"] = np.stack(channels, axis=-1)
equal = {
    "lookup": volume.flat[np.ravel_multi_index(indices, volume.shape, mode="clip")],
    "stack": np.stack(at, axis=1),
    "interleave": np.stack(at, axis=1).reshape(60, 70),
    "reshape": (volume * 2)[:, ::-1].reshape(33, 2, 7),
    "arange": np.arange(70, dtype=np.int64),
}

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for stem, array in [("volume", volume), ("coordinates", at), ("indices", indices)]:
        np.save(folder / f"{stem}.npy", array)
    subprocess.run([*sys.argv[1:], name], check=True)
    for stem, expected in (close | equal).items():
        found = np.load(folder / f"{stem}.npy")
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype), stem
        np.testing.assert_allclose(found, expected, rtol=0, atol=2e-6 if stem in close else 0, err_msg=stem)
