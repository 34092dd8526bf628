"""Sound files, and measures of what they hold."""

import cmath
import io
import math
import struct
import wave


def to_wav(frames, rate, encoding="int16"):
    """Frames are tuples of samples, with full scale at 1."""
    samples, channels = [sample for frame in frames for sample in frame], len(frames[0])
    width = {"int16": 2, "int24": 3, "float": 4}[encoding]
    if encoding == "float":
        data = struct.pack(f"<{len(samples)}f", *samples)
    else:
        data = b"".join(round(x * 2 ** (8 * width - 1)).to_bytes(width, "little", signed=True) for x in samples)
    tag, stride = 3 if encoding == "float" else 1, channels * width
    body = struct.pack("<8sIHHIIHH", b"WAVEfmt ", 16, tag, channels, rate, rate * stride, stride, 8 * width)
    body += b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def in_each_container(samples):
    """Files of these 16-bit mono samples at 48 kHz, by their usual suffix."""
    little, big = (struct.pack(f"{order}{len(samples)}h", *samples) for order in "<>")
    pcm = struct.pack("<HHIIHH", 1, 1, 48000, 96000, 2, 16)
    fmt, unknown = b"fmt " + struct.pack("<I", 16) + pcm, b"\xff" * 4

    def riff(chunks):
        body = b"WAVE" + fmt + chunks + b"data" + struct.pack("<I", len(little)) + little
        return b"RIFF" + struct.pack("<I", len(body)) + body

    sizes = b"ds64" + struct.pack("<IQQQI", 28, 72 + len(little), len(little), len(samples), 0)
    guid = bytes.fromhex("f3acd3118cd100c04f8edb8a")
    w64 = b"wave" + guid + b"fmt " + guid + struct.pack("<Q", 40) + pcm
    w64 += b"data" + guid + struct.pack("<Q", 24 + len(little)) + little
    aiff = b"AIFFCOMM" + struct.pack(">IHIHHQ", 18, 1, len(samples), 16, 0x400E, 48000 << 48)
    aiff += b"SSND" + struct.pack(">III", 8 + len(big), 0, 0) + big
    return {
        "wav": riff(b""),
        "annotated.wav": riff((b"JUNK" + struct.pack("<I", 2) + b"\0\0") * 400),
        "rf64": b"RF64" + unknown + b"WAVE" + sizes + fmt + b"data" + unknown + little,
        "w64": b"riff" + bytes.fromhex("2e91cf11a5d628db04c10000") + struct.pack("<Q", 24 + len(w64)) + w64,
        "aiff": b"FORM" + struct.pack(">I", len(aiff)) + aiff,
        "au": b".snd" + struct.pack(">5I", 24, len(big), 3, 48000, 1) + big,
    }


def steady_adpcm(left, right, blocks, rate):
    """A stereo IMA ADPCM WAV of 505 equal frames a block: at the smallest step, the code 0 adds nothing."""
    data = (struct.pack("<hxxhxx", left, right) + bytes(504)) * blocks
    body = struct.pack("<8sIHHIIHHHH", b"WAVEfmt ", 20, 0x11, 2, rate, rate * 512 // 505, 512, 4, 2, 505)
    body += b"fact" + struct.pack("<II", 4, 505 * blocks) + b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def from_wav(content):
    """The rate, and the integer samples of each channel."""
    with wave.open(io.BytesIO(content)) as file:
        channels, width, data = file.getnchannels(), file.getsampwidth(), file.readframes(file.getnframes())
        samples = [int.from_bytes(data[i : i + width], "little", signed=True) for i in range(0, len(data), width)]
        return file.getframerate(), [samples[side::channels] for side in range(channels)]


def rms(samples):
    return math.sqrt(sum(x * x for x in samples) / len(samples))


def fit_tone(samples, cycles_per_sample):
    """The amplitude of a tone that fills whole cycles, and the RMS of all else."""
    turn = [cmath.exp(2j * math.pi * cycles_per_sample * n) for n in range(len(samples))]
    tone = 2 * sum(x / z for x, z in zip(samples, turn)) / len(samples)
    return abs(tone), rms([x - (tone * z).real for x, z in zip(samples, turn)])
