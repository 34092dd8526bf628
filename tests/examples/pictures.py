"""Pictures as rows of pixels, each a tuple of samples, and as PNG files."""

import random
import struct
import zlib


def noise(width, height, channels=3):
    draw = random.Random(1).randrange
    return [[tuple(draw(256) for _ in range(channels)) for _ in range(width)] for _ in range(height)]


def flat(picture):
    return [sample for row in picture for pixel in row for sample in pixel]


def to_png(picture, depth=8, claimed_size=None):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[len(picture[0][0])]
    header = struct.pack(">IIBB3x", *(claimed_size or (len(picture[0]), len(picture))), depth, colour_type)
    rows = b"".join(b"\0" + bytes(sample for sample in flat([row]) for _ in range(depth // 8)) for row in picture)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def png_size(png):
    return struct.unpack(">II", png[16:24])


def png_samples(png):
    """The samples of an 8-bit RGB file with one data chunk, which is what the examples write."""
    width, height = png_size(png)
    data = iter(zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :]))
    above, samples = [0] * (3 * width + 3), []
    for _ in range(height):
        predictor, row = next(data), [0, 0, 0]
        for up, corner in zip(above[3:], above):
            left = row[-3]
            paeth = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
            row.append((next(data) + (0, left, up, (left + up) // 2, paeth)[predictor]) % 256)
        samples += row[3:]
        above = row
    return samples
