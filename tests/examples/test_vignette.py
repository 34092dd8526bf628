import struct
import zlib
from pathlib import Path

from pictures import flat, noise, png_samples, png_size, to_png
from program import ProgramTest, main

# 24 x 16 pixels of the colour (200, 100, 50).
JPEG = (Path(__file__).parent / "orange.jpg").read_bytes()


def exif(orientation, order):
    """A block of tags with this one alone."""
    mark = b"II" if order == "<" else b"MM"
    return mark + struct.pack(order + "HIHHHIH2xI", 42, 8, 1, 0x112, 3, 1, orientation, 0)


def segment(data):
    return b"\xff\xe1" + struct.pack(">H", len(data) + 2) + data


class Vignette(ProgramTest):
    def unchanged(self, content):
        self.succeed(self.write("in put é", content), "--strength", 0, "--gain", 1)
        return png_samples(self.read("vignette.png"))

    def test_matches_the_formula(self):
        for width, height in (67, 21), (1, 1):
            picture = noise(width, height)
            self.succeed(self.write("in.png", to_png(picture)), "-o", "out.png", "--strength", 0.8, "--gain", 1.5)
            expected = []
            for y, row in enumerate(picture):
                for x, pixel in enumerate(row):
                    distance = ((x + 0.5) / width - 0.5) ** 2 + ((y + 0.5) / height - 0.5) ** 2
                    mask = round(255 * (1 - 2 * 0.8 * distance))
                    expected += [min(sample * mask * 1.5 / 255, 255) for sample in pixel]
            self.assert_close(png_samples(self.read("out.png")), expected, 0.501)

    def test_default_picture_and_help(self):
        self.assertRegex(self.succeed(), r"one expression: [\d.]+ ms\nthree passes: +[\d.]+ ms")
        self.assertEqual(png_size(self.read("vignette.png")), (640, 480))
        self.assertIn("--strength", self.succeed("--help"))

    def test_grey_deep_transparent_and_jpeg_files(self):
        grey, colour, transparent = noise(9, 4, 1), noise(9, 4), noise(9, 4, 4)
        self.assertEqual(self.unchanged(to_png(grey)), [sample for sample in flat(grey) for _ in range(3)])
        self.assertEqual(self.unchanged(to_png(colour, depth=16)), flat(colour))
        over_white = [c * a / 255 + 255 - a for row in transparent for *rgb, a in row for c in rgb]
        self.assert_close(self.unchanged(to_png(transparent)), over_white, 0.5)
        self.assert_close(self.unchanged(JPEG), [200, 100, 50] * 24 * 16, 2)

    def test_exif_orientation(self):
        a, b, c, d, e, f = pixels = noise(6, 1)[0]
        png = to_png([pixels[:3], pixels[3:]])
        shown = {
            1: [[a, b, c], [d, e, f]],
            2: [[c, b, a], [f, e, d]],
            3: [[f, e, d], [c, b, a]],
            4: [[d, e, f], [a, b, c]],
            5: [[a, d], [b, e], [c, f]],
            6: [[d, a], [e, b], [f, c]],
            7: [[f, c], [e, b], [d, a]],
            8: [[c, f], [b, e], [a, d]],
            9: [[a, b, c], [d, e, f]],
        }
        for orientation, picture in shown.items():
            tags = b"eXIf" + exif(orientation, ">")
            chunk = struct.pack(">I", len(tags) - 4) + tags + struct.pack(">I", zlib.crc32(tags))
            self.assertEqual(self.unchanged(png[:33] + chunk + png[33:]), flat(picture))
            self.assertEqual(png_size(self.read("vignette.png")), (len(picture[0]), len(picture)))

        for order, before in ("<", b""), (">", segment(b"http://ns.adobe.com/xap/1.0/\0<x/>")):
            for orientation, size in (3, (24, 16)), (6, (16, 24)):
                self.unchanged(JPEG[:2] + before + segment(b"Exif\0\0" + exif(orientation, order)) + JPEG[2:])
                self.assertEqual(png_size(self.read("vignette.png")), size)

    def test_bad_input(self):
        png = to_png(noise(20, 20))
        self.refuse("absent.png: No such file", "absent.png")
        self.refuse("directory", ".")
        self.refuse("empty", self.write("in.png", b""))
        self.refuse("not a PNG or JPEG", self.write("in.png", b"some text"))
        self.refuse("cut short", self.write("in.png", png[:200]))
        for lost in 1, 8, 30:
            self.refuse("cut short", self.write("in.jpg", JPEG[:-lost]))
        self.refuse("limit", self.write("in.png", to_png(noise(1, 1), claimed_size=(16000, 16000))))
        self.refuse("is an input too", self.write("in.png", png), "-o", "./in.png")
        self.refuse("absent/out.png: No such file", "in.png", "-o", "absent/out.png")
        self.refuse("No space", "in.png", "-o", "/dev/full")
        for word in "nan", "", "true", "0x1", "1,5", " 1", "1e", "+-1":
            self.refuse("is not a number", "--gain", word)


main()
