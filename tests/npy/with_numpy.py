"""with_numpy.py COPY...: NumPy writes files, weft loads and saves them with copy.cpp, and NumPy reads them back."""

import math
import subprocess
import sys
import tempfile
import unittest
import warnings
from itertools import product
from pathlib import Path

import numpy as np

TYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 complex64 complex128".split()


def noise(name, shape):
    """Random bits, so floats include every kind of NaN."""
    dtype = np.dtype(name)
    bits = np.random.default_rng(1).integers(2 if name == "bool" else 256, size=math.prod(shape) * dtype.itemsize)
    return bits.astype(np.uint8).view(dtype).reshape(shape)


EDGES = [sign * 2**bits + step for sign in (1, -1) for bits in (0, 7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0, 1)]
EDGES += [0.5, -0.1, 65520.0, 1 + 2**-11 + 2**-40, 1e-40, 1e300, math.inf, -math.inf, math.nan, 3 + 0j, 2 - 0.1j]


def holds(name, value):
    """Whether loading as this type takes the value. Python compares integers and floats exactly."""
    if name.startswith("complex"):
        return True
    if value.imag != 0 or name.startswith("float"):
        return value.imag == 0
    least, most = (0, 1) if name == "bool" else (int(np.iinfo(name).min), int(np.iinfo(name).max))
    return least <= value.real <= most and value.real == int(value.real)


def edges(name):
    kind = complex if name.startswith("complex") else float if name.startswith("float") else int
    return np.array([kind(value if kind is complex else value.real) for value in EDGES if holds(name, value)], name)


class WithNumPy(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        warnings.simplefilter("ignore")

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

    def test_every_conversion(self):
        for target in TYPES:
            expected = {}
            for source in TYPES:
                values = edges(source)
                taken = np.array([holds(target, value) for value in values.tolist()])
                for byte_order, name in ("<", "little"), (">", "big"):
                    path = self.folder / f"{source} {name}.npy"
                    array = np.resize(values[taken], (1, 101, 103))
                    np.save(path, np.asfortranarray(array.astype(array.dtype.newbyteorder(byte_order))))
                    expected[path] = array.astype(target)
                # Each process is slow under an emulator, so the widest types stand for the others.
                refused = values[~taken]
                for value in refused if source in ("int64", "float64") and target in ("uint8", "int64") else refused[:1]:
                    np.save(self.folder / "in.npy", np.array([0, 1, value, value], source))
                    result = self.copy(target, 1, [self.folder / "in.npy"])
                    self.assertRegex(result.stderr, f"holds {source}, and element 2 is .*, which {target} cannot hold")
            result = self.copy(target, 3, expected)
            self.assertEqual(result.returncode, 0, result.stderr)
            for path, array in expected.items():
                found = np.load(f"{path}.out")
                self.assertEqual(found.dtype, array.dtype)
                np.testing.assert_array_equal(found, array, f"{path.name} as {target}")

    def test_every_spelling_that_numpy_reads(self):
        words = {word for word in np.sctypeDict if isinstance(word, str)} | set(np.typecodes["All"])
        expected = {}
        # The size of C's long is the reader's, which need not be this machine's.
        for n, (byte_order, word) in enumerate(product(("", "<", ">", "=", "|"), sorted(words - {"l", "L", "long", "ulong"}))):
            try:
                dtype = np.dtype(byte_order + word)
            except TypeError:
                continue
            if dtype.name in TYPES and dtype.char not in "gG":
                path = self.folder / f"{n}.npy"
                with open(path, "wb") as file:
                    header = {"descr": byte_order + word, "fortran_order": False, "shape": (3,)}
                    np.lib.format.write_array_header_1_0(file, header)
                    file.write(np.array([0, 100, -1]).astype(dtype).tobytes())
                expected[path] = np.load(path).astype(np.complex128)
        self.assertGreater(len(expected), 100)
        result = self.copy("complex128", 1, expected)
        self.assertEqual(result.returncode, 0, result.stderr)
        for path, array in expected.items():
            np.testing.assert_array_equal(np.load(f"{path}.out"), array, path.read_bytes())

    def test_a_scalar_and_leading_axes(self):
        path = self.folder / "in.npy"
        for array, rank, shape in (np.float64(2.5), 1, (1,)), (np.ones((1, 1, 4)), 1, (4,)), (np.eye(2, 3).T, 3, (1, 3, 2)):
            np.save(path, array)
            self.assertEqual(self.copy("float32", rank, [path]).stderr, "")
            found = np.load(f"{path}.out")
            self.assertEqual((found.shape, found.tolist()), (shape, np.reshape(array, shape).tolist()))

    def test_other_types_and_ranks_are_named(self):
        wide_records = np.dtype([(f"field{i}", "u1") for i in range(5000)])
        for array, phrase in [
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
        for shape in (3, 1), (2, 3), (1,) * 30 + (2, 2):
            np.save(self.folder / "in.npy", np.zeros(shape, np.float32))
            self.refuse(f"{shape}, of rank {len(shape)}", "rank 1 was asked for")

    def test_an_archive_is_named(self):
        with open(self.folder / "in.npy", "wb") as file:
            np.savez(file, x=np.zeros(2, np.float32))
        self.refuse(".npz", "archive", "unzip it")

    def test_the_kept_file(self):
        kept = np.load(Path(__file__).parent / "version1.npy")
        self.assertEqual((kept.dtype, kept.tolist()), (np.int16, [[1, -2, 3], [256, -32768, 32767]]))


unittest.main(argv=sys.argv[:1])
