"""WAV files, and the examples' filter in plain arithmetic."""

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
    """The rate, and the 16-bit samples of each channel."""
    with wave.open(io.BytesIO(content)) as file:
        channels, count = file.getnchannels(), file.getnframes()
        samples = struct.unpack(f"<{count * channels}h", file.readframes(count))
        return file.getframerate(), [samples[side::channels] for side in range(channels)]


def low_pass(signal, cutoff, delay, decimation=1):
    taps = [
        (math.sin(2 * math.pi * cutoff * k) / (math.pi * k) if k else 2 * cutoff)
        * (0.54 + 0.46 * math.cos(math.pi * k / delay))
        for k in range(-delay, delay + 1)
    ]
    return [
        sum(tap * signal[n - k] for k, tap in enumerate(taps) if k <= n) / sum(taps)
        for n in range(0, len(signal), decimation)
    ]
