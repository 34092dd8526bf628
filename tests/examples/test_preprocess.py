import ast
import math
import re
import struct

from pictures import noise, to_png
from program import ProgramTest, main

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def printed(report, label):
    return [float(word) for word in re.search(label + r": \[(.*?)\]", report, re.S)[1].split()]


class Preprocess(ProgramTest):
    def load_npy(self, name, shape):
        content = self.read(name)
        magic, length = struct.unpack("<8sH", content[:10])
        header = ast.literal_eval(content[10 : 10 + length].decode())
        self.assertEqual((magic, header["shape"], header["fortran_order"]), (b"\x93NUMPY\1\0", shape, False))
        code = {"<f2": "e", "|i1": "b"}[header["descr"]]
        return struct.unpack(f"<{math.prod(shape)}{code}", content[10 + length :])

    def test_planes(self):
        picture = noise(67, 9)
        report = self.succeed(self.write("in.png", to_png(picture)), "-o", "out", "--size", 67)
        bar = [[(114, 114, 114)] * 67] * 29
        planes = [[(pixel[c] / 255 - MEAN[c]) / DEVIATION[c] for row in bar + picture + bar for pixel in row] for c in range(3)]
        scales = [(1 - MEAN[c]) / DEVIATION[c] / 127 for c in range(3)]
        # Half a step of a half between 2 and 4.
        self.assert_close(self.load_npy("out.half.npy", (3, 67, 67)), sum(planes, []), 2**-10 + 1e-6)
        steps = [value / scale for plane, scale in zip(planes, scales) for value in plane]
        self.assert_close(self.load_npy("out.int8.npy", (3, 67, 67)), steps, 0.501)
        self.assert_close(printed(report, "scales"), scales, 1e-7)

    def test_a_larger_picture_is_averaged_and_a_sliver_keeps_one_column(self):
        picture = [[(40 * (y // 3) + 10 * (y % 3), 0, 0)] for y in range(12)]
        self.succeed(self.write("in.png", to_png(picture)), "--size", 4)
        red = [value for y in range(4) for value in (114, 40 * y + 10, 114, 114)]
        expected = [(value / 255 - MEAN[0]) / DEVIATION[0] for value in red]
        self.assert_close(self.load_npy("preprocess.half.npy", (3, 4, 4))[:16], expected, 2**-10)

    def test_softmax(self):
        codes = [(37 * k) % 256 - 128 for k in range(100)]
        self.write("scores", struct.pack("100b", *codes))
        # At the second scale, exp overflows unless the maximum is taken off first.
        for scale in 0.05, 4:
            report = self.succeed("--scores", "scores", "--score-scale", scale, "--score-zero-point", -5)
            weights = [math.exp((code + 5) * scale) for code in codes]
            self.assert_close(printed(report, "probabilities"), [weight / sum(weights) for weight in weights], 2e-6)
            self.assertIn(f"best: class {codes.index(max(codes))},", report)

    def test_default_input_and_help(self):
        self.assertIn("best: class 3,", self.succeed())
        self.assertIn("--scores", self.succeed("--help"))

    def test_bad_input(self):
        self.refuse("not a PNG or JPEG", self.write("in.png", b"some text"))
        self.refuse("absent: No such file", "--scores", "absent")
        self.refuse("empty", "--scores", self.write("scores", b""))
        self.refuse("limit", "--scores", self.write("scores", bytes(2**20 + 1)))
        self.refuse("--score-scale", "--score-scale", 0)


main()
