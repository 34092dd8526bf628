import random

from pictures import flat, noise, png_samples, png_size, to_png
from program import ProgramTest, main


def filtered(plane, vertical, horizontal):
    height, width, reach = len(plane), len(plane[0]), len(vertical) // 2

    def at(y, x):
        return sum(
            v * h * plane[min(max(y + i - reach, 0), height - 1)][min(max(x + j - reach, 0), width - 1)]
            for i, v in enumerate(vertical)
            for j, h in enumerate(horizontal)
        )

    return [[at(y, x) for x in range(width)] for y in range(height)]


def pipeline(picture, gamma):
    binomial = (1, 4, 6, 4, 1)
    planes = [filtered([[pixel[c] for pixel in row] for row in picture], binomial, binomial) for c in range(3)]
    blurred = [[[(sample + 128) // 256 for sample in pixel] for pixel in zip(*rows)] for rows in zip(*planes)]
    luma = [[(77 * r + 150 * g + 29 * b + 128) // 256 for r, g, b in row] for row in blurred]
    across, down = filtered(luma, (1, 2, 1), (-1, 0, 1)), filtered(luma, (-1, 0, 1), (1, 2, 1))
    samples = []
    for rows in zip(blurred, across, down):
        for pixel, gx, gy in zip(*rows):
            alpha = min(abs(gx) + abs(gy), 255)
            blended = [round((ink * alpha + c * (255 - alpha)) / 255) for c, ink in zip(pixel, (16, 24, 64))]
            samples += [255 * (c / 255) ** (1 / gamma) for c in blended]
    return samples


def blend(value_at, coordinates, lengths):
    """Linear, along each axis in turn, with the ends repeated."""
    if not coordinates:
        return value_at()
    c = min(max(coordinates[0], 0), lengths[0] - 1)
    ends = [(int(c), 1 - c % 1), (min(int(c) + 1, lengths[0] - 1), c % 1)]
    return sum(weight * blend(lambda *rest: value_at(i, *rest), coordinates[1:], lengths[1:]) for i, weight in ends)


def developed(mosaic, barrel, saturation):
    height, width = len(mosaic), len(mosaic[0])

    def colour(y, x, k):
        reflected = lambda i, n: n - 1 - abs(n - 1 - abs(i))
        around = [(y, x)] if y % 2 + x % 2 == k else [(y + i, x + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        seen = [mosaic[reflected(i, height)][reflected(j, width)] for i, j in around if i % 2 + j % 2 == k]
        return (sum(seen) + len(seen) // 2) // len(seen)

    def graded(corner, k):
        r, g, b = curved = [127.5 * (t + t * t * (3 - 2 * t)) for t in (i / 16 for i in corner)]
        luma = 0.299 * r + 0.587 * g + 0.114 * b
        return luma + saturation * (curved[k] - luma)

    cy, cx, samples = (height - 1) / 2, (width - 1) / 2, []
    for y, x in ((y - cy, x - cx) for y in range(height) for x in range(width)):
        zoom = 1 - barrel * (y * y + x * x) / (cy * cy + cx * cx)
        pixel = [blend(lambda i, j: colour(i, j, k), (cy + y * zoom, cx + x * zoom), (height, width)) for k in range(3)]
        levels = [blend(lambda *corner: graded(corner, k), [c * 16 / 255 for c in pixel], (17,) * 3) for k in range(3)]
        samples += [min(max(level, 0), 255) for level in levels]
    return samples


class Camera(ProgramTest):
    def test_png(self):
        for width, height in (71, 13), (1, 1), (2, 3):
            picture = noise(width, height)
            self.succeed(self.write("in.png", to_png(picture)), "--gamma", 2.2)
            self.assert_close(png_samples(self.read("camera.png")), pipeline(picture, 2.2), 0.501)

    def test_nv12_with_padded_rows(self):
        width, height, pitch = 70, 12, 96
        frame = random.Random(1).randbytes(pitch * height * 3 // 2)

        def rgb(y, x):
            chroma = (height + y // 2) * pitch + x // 2 * 2
            luma, u, v = 298 * (frame[y * pitch + x] - 16), frame[chroma] - 128, frame[chroma + 1] - 128
            return [min(max((luma + c + 128) // 256, 0), 255) for c in (409 * v, -100 * u - 208 * v, 516 * u)]

        self.succeed(self.write("in.yuv", frame), "--width", width, "--height", height, "--pitch", pitch, "--gamma", 1)
        expected = pipeline([[rgb(y, x) for x in range(width)] for y in range(height)], 1)
        self.assert_close(png_samples(self.read("camera.png")), expected, 0.01)

    def test_develop(self):
        picture = noise(71, 9)
        mosaic = [[picture[y][x][y % 2 + x % 2] for x in range(70)] for y in range(8)]
        self.succeed(self.write("in.png", to_png(picture)), "--effect", "develop")
        self.assert_close(png_samples(self.read("camera.png")), developed(mosaic, 0.1, 1.2), 0.51)
        frame = self.write("in.raw", b"".join(bytes(row + [0, 0]) for row in mosaic))
        self.succeed(frame, "--effect", "develop", "--width", 70, "--height", 8, "--pitch", 72, "--barrel=-0.2", "--saturation", 0.5)
        self.assert_close(png_samples(self.read("camera.png")), developed(mosaic, -0.2, 0.5), 0.51)
        self.refuse("one Bayer frame", frame, "--effect", "develop", "--width", 70, "--height", 8)
        self.refuse("2 x 2", self.write("in.png", to_png(noise(1, 5))), "--effect", "develop")

    def test_equalise(self):
        picture = [[(level // 4 + 90,) * 3 for level, _, _ in row] for row in noise(31, 17)]
        self.succeed(self.write("in.png", to_png(picture)), "--effect", "equalise")
        levels = flat(picture)[::3]
        darkest = levels.count(min(levels))
        ranks = [255 * (sum(other <= level for other in levels) - darkest) / (len(levels) - darkest) for level in levels]
        self.assert_close(png_samples(self.read("camera.png"))[::3], ranks, 0.501)
        self.succeed(self.write("in.png", to_png([[(9, 9, 9)]])), "--effect", "equalise")
        self.assertEqual(png_samples(self.read("camera.png")), [9, 9, 9])

    def test_threshold(self):
        luma = [[level for level, _, _ in row] for row in noise(31, 17)]
        self.succeed(self.write("in.png", to_png([[(v,) * 3 for v in row] for row in luma])), "--effect", "threshold", "--radius", 2)
        sums = filtered(luma, (1,) * 5, (1,) * 5)
        expected = [255 * (250 * v > 9 * total) for rows in zip(luma, sums) for v, total in zip(*rows) for _ in range(3)]
        self.assertEqual(png_samples(self.read("camera.png")), expected)
        self.refuse("ink, equalise or threshold", "--effect", "sepia")

    def test_default_picture_and_help(self):
        self.succeed()
        self.assertEqual(png_size(self.read("camera.png")), (640, 480))
        self.assertIn("--pitch", self.succeed("--help"))

    def test_a_leading_zero_is_not_octal(self):
        self.succeed(self.write("in.nv12", bytes(180)), "--width", "012", "--height", "+010")
        self.assertEqual(png_size(self.read("camera.png")), (12, 10))
        self.refuse("not a whole number", "in.nv12", "--width", 12.5, "--height", 10)

    def test_bad_input(self):
        frame = self.write("in.nv12", bytes(24))
        self.refuse("both --width and --height", frame)
        self.refuse("even", frame, "--width", 3, "--height", 4)
        self.refuse("--pitch is less", frame, "--width", 4, "--height", 4, "--pitch", 2)
        self.refuse("has 24 bytes", frame, "--width", 4, "--height", 6)
        self.refuse("limit", frame, "--width", 60000, "--height", 60000)
        self.refuse("none is named", "--width", 4)
        self.refuse("not a PNG or JPEG", self.write("in.png", bytes(24)))


main()
