"""WAV files, and measures of what they hold."""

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
