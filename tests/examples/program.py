"""Runs the example whose command is given on the test's own command line, in a scratch folder."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def start(self, arguments):
        command = sys.argv[1:] + [str(argument) for argument in arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def succeed(self, *arguments):
        result = self.start(arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def refuse(self, cause, *arguments):
        """The program must fail without a crash, name the cause and change no file."""

        def files():
            return {path: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

        before = files()
        result = self.start(arguments)
        self.assertGreater(result.returncode, 0)
        self.assertIn(cause, result.stderr)
        self.assertEqual(files(), before)

    def write(self, name, content):
        (self.folder / name).write_bytes(content)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def assert_close(self, got, expected, tolerance):
        self.assertEqual(len(got), len(expected))
        self.assertEqual([pair for pair in zip(got, expected) if not abs(pair[0] - pair[1]) <= tolerance][:5], [])


def main():
    unittest.main(argv=sys.argv[:1])
