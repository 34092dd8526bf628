import math
import random
import re

from program import ProgramTest, main
from sounds import from_wav, low_pass, to_wav

RATE = 8000


def noise(frames, channels):
    draw = random.Random(frames).randrange
    return [tuple(draw(-32768, 32768) / 32768 for _ in range(channels)) for _ in range(frames)]


def mixed_side(tracks, gains, side, fade_frames, cutoff):
    bus = [0] * (max(map(len, tracks)) + 15)
    for track, gain in zip(tracks, gains):
        for n, frame in enumerate(track):
            ramp = min((n + 1) / fade_frames, (len(track) - n) / fade_frames, 1)
            bus[n] += frame[side % len(frame)] * ramp * 10 ** (gain / 20)
    limited = [min(max(x, -1.5), 1.5) for x in low_pass(bus, cutoff / RATE, 15)[15:]]
    return [32767 * (x - 4 / 27 * x**3) for x in limited]


class Mixer(ProgramTest):
    def test_mixed_encodings_channels_and_lengths(self):
        tracks, gains = [noise(1001, 1), noise(640, 2), noise(77, 2)], [6, -3, 0]
        names = [
            self.write(f"{encoding}.wav", to_wav(track, RATE, encoding))
            for track, encoding in zip(tracks, ("int16", "int24", "float"))
        ]
        report = self.succeed("--gain", 6, "--gain", -3, "--gain", 0, *names, "--fade", 0.0125, "--cutoff", 2500)
        rate, sides = from_wav(self.read("mixer.wav"))
        self.assertEqual((rate, len(sides)), (RATE, 2))
        meters = re.findall(r"peak (\S+) dBFS, RMS (\S+) dBFS", report)
        for side, samples in enumerate(sides):
            self.assert_close(samples, mixed_side(tracks, gains, side, 100, 2500), 0.55)
            levels = max(map(abs, samples)), math.sqrt(sum(x * x for x in samples) / len(samples))
            self.assert_close([*map(float, meters[side])], [20 * math.log10(x / 32768) for x in levels], 0.006)

    def test_tracks_around_the_block_length(self):
        for frames in 1, 49, 50, 64:
            track = noise(frames, 1)
            self.succeed(self.write("in.wav", to_wav(track, RATE)), "--fade", 0)
            self.assert_close(from_wav(self.read("mixer.wav"))[1][1], mixed_side([track], [0], 1, 1, RATE / 2), 0.55)

    def test_default_tones_and_help(self):
        self.succeed()
        rate, (left, _) = from_wav(self.read("mixer.wav"))
        self.assertEqual((rate, len(left)), (48000, 96000))
        tone = [0.4 * math.sin(2 * math.pi * 440 * n / rate) for n in range(70000, 71000)]
        self.assert_close(left[70000:71000], [32767 * (x - 4 / 27 * x**3) for x in tone], 50)
        self.assertIn("--fade", self.succeed("--help"))

    def test_bad_input(self):
        good = self.write("good.wav", to_wav(noise(100, 1), RATE))
        self.refuse("absent.wav: No such file", good, "absent.wav")
        self.refuse("cannot be read as sound", self.write("in.wav", b"some text, and more of it"))
        self.refuse("no samples", self.write("in.wav", self.read(good)[:44]))
        self.refuse("3 channels", self.write("in.wav", to_wav(noise(10, 3), RATE)))
        self.refuse("44100 Hz", good, self.write("in.wav", to_wav(noise(10, 1), 44100)))
        self.refuse("not a number", self.write("in.wav", to_wav(noise(20000, 1) + [(math.nan,)], RATE, "float")))
        self.refuse("is an input too", good, "-o", good)
        self.refuse("absent/out.wav", good, "-o", "absent/out.wav")
        self.refuse("once for each", good, good, "--gain", 3)


main()
