"""with_numpy.py COPY...: NumPy writes files, weft loads and saves them with copy.cpp, and NumPy reads them back."""

import math
import subprocess
import sys
import tempfile
import unittest
from itertools import product
from pathlib import Path

import numpy as np

TYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 complex64 complex128".split()


def noise(name, shape):
    """Random bits, so floats include every kind of NaN."""
    dtype = np.dtype(name)
    bits = np.random.default_rng(1).integers(2 if name == "bool" else 256, size=math.prod(shape) * dtype.itemsize)
    return bits.astype(np.uint8).view(dtype).reshape(shape)


class WithNumPy(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def copy(self, name, rank, paths):
        pairs = [str(path) + suffix for path in paths for suffix in ("", ".out")]
        return subprocess.run([*sys.argv[1:], name, str(rank), *pairs], capture_output=True, text=True, timeout=120)

    def round_trip(self, name, shapes):
        originals = {}
        for shape, byte_order, order, version in product(shapes, "<>", "CF", (1, 2, 3)):
            path = self.folder / f"{name} {shape} {'big' if byte_order == '>' else 'little'} {order} {version}.npy"
            array = originals[path] = noise(name, shape)
            if byte_order == ">":
                array = array.byteswap().view(array.dtype.newbyteorder(">"))
            with open(path, "wb") as file:
                np.lib.format.write_array(file, array.copy(order), (version, 0))
        result = self.copy(name, len(shapes[0]), originals)
        self.assertEqual(result.returncode, 0, result.stderr)
        for path, array in originals.items():
            found = np.load(f"{path}.out")
            self.assertEqual((found.dtype, found.shape, found.tobytes()), (array.dtype, array.shape, array.tobytes()), path)

    def refuse(self, *phrases):
        result = self.copy("float32", 1, [self.folder / "in.npy"])
        self.assertEqual(result.returncode, 1)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def test_every_type_order_and_version(self):
        for name in TYPES:
            self.round_trip(name, [(0,), (1,), (1000,)])
            self.round_trip(name, [(67, 3, 35), (1, 5, 1), (2, 0, 3)])
        self.round_trip("int16", [(130, 257), (0, 2**40)])
        self.round_trip("int16", [(2, 3, 4, 1, 5, 6)])

    def test_other_types_and_ranks_are_named(self):
        wide_records = np.dtype([(f"field{i}", "u1") for i in range(5000)])
        for array, phrase in [
            (np.zeros(2), "float64"),
            (np.zeros(2, np.int32), "int32"),
            (np.zeros(2, np.complex128), "complex128"),
            (np.zeros(2, np.longdouble), np.dtype(np.longdouble).name),
            (np.array(["a"]), "'<U1'"),
            (np.array([b"a"]), "'|S1'"),
            (np.zeros(2, "datetime64[s]"), "'<M8[s]'"),
            (np.array([None]), "Python objects"),
            (np.zeros(2, [("\u03c0", "f4")]), "records"),
            (np.zeros(2, wide_records), "records"),
        ]:
            with open(self.folder / "in.npy", "wb") as file:
                np.lib.format.write_array(file, array, (3, 0))
            self.refuse(phrase, "float32 was asked for")
        for shape in (), (2, 3), (1,) * 32:
            np.save(self.folder / "in.npy", np.zeros(shape, np.float32))
            self.refuse(f"{shape}, of rank {len(shape)}", "rank 1 was asked for")

    def test_an_archive_is_named(self):
        with open(self.folder / "in.npy", "wb") as file:
            np.savez(file, x=np.zeros(2, np.float32))
        self.refuse(".npz")

    def test_the_kept_file(self):
        kept = np.load(Path(__file__).parent / "version1.npy")
        self.assertEqual((kept.dtype, kept.tolist()), (np.int16, [[1, -2, 3], [256, -32768, 32767]]))


unittest.main(argv=sys.argv[:1])
