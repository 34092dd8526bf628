import math
import random
import re
import struct

from program import ProgramTest, main
from sounds import fit_tone, from_wav, in_each_container, rms, steady_adpcm, to_wav

RATE = 8000


def noise(frames, channels):
    draw = random.Random(frames).randrange
    return [tuple(draw(-8192, 8192) / 32768 for _ in range(channels)) for _ in range(frames)]


def mixed(tracks, gains, channel, fade_frames):
    bus = [0] * max(map(len, tracks))
    for track, gain in zip(tracks, gains):
        for n, frame in enumerate(track):
            ramp = min((n + 1) / fade_frames, (len(track) - n) / fade_frames, 1)
            sample = frame[0] if len(frame) == 1 else frame[channel] if channel < len(frame) else 0
            bus[n] += sample * ramp * 10 ** (gain / 20)
    return bus


class Mixer(ProgramTest):
    def through_strip(self, frames, *options):
        self.succeed(self.write("in.wav", to_wav(frames, RATE, "float")), "--fade", 0, "--bits", 24, *options)
        return [[x / 2**23 for x in samples] for samples in from_wav(self.read("mixer.wav"))[1]]

    def test_mixed_encodings_channels_and_lengths(self):
        tracks, gains = [noise(1001, 1), noise(640, 5), noise(77, 2)], [6, -3, 0]
        names = [
            self.write(f"{encoding}.wav", to_wav(track, RATE, encoding))
            for track, encoding in zip(tracks, ("int16", "int24", "float"))
        ]
        report = self.succeed("--gain", 6, "--gain", -3, "--gain", 0, *names, "--fade", 0.0125)
        rate, channels = from_wav(self.read("mixer.wav"))
        self.assertEqual((rate, len(channels)), (RATE, 5))
        meters = re.findall(r"peak (\S+) dBFS, RMS (\S+) dBFS", report)
        for channel, samples in enumerate(channels):
            bus = mixed(tracks, gains, channel, 100)
            self.assert_close(samples, [32768 * x for x in bus], 1.55)
            levels = max(map(abs, bus)), rms(bus)
            self.assert_close([*map(float, meters[channel])], [20 * math.log10(x) for x in levels], 0.006)

    def test_equaliser(self):
        for hertz, options, decibels in (
            (200, ("--high-pass", 200), -3.01),
            (2000, ("--high-pass", 200), 0),
            (1000, ("--cutoff", 1000), -3.01),
            (100, ("--cutoff", 1000), 0),
            (500, ("--bell", 500, "--bell-gain", 9), 9),
            (3000, ("--bell", 500, "--bell-gain", 9, "--bell-q", 8), 0),
        ):
            tone = [(0.25 * math.sin(2 * math.pi * hertz * n / RATE),) for n in range(1600)]
            amplitude, _ = fit_tone(self.through_strip(tone, *options)[0][800:], hertz / RATE)
            self.assertAlmostEqual(20 * math.log10(amplitude / 0.25), decibels, delta=0.01, msg=options)

    def test_compressor_and_echo(self):
        track = [tuple(x * (3 if 200 < n < 500 else 0.2) for x in frame) for n, frame in enumerate(noise(900, 3))]
        options = "--threshold", -20, "--ratio", 4, "--attack", 0.001, "--release", 0.02, "--echo", 0.0125
        level, gains = 0, []
        for frame in track:
            loudest = max(map(abs, frame))
            level += (loudest - level) * (1 - math.exp(-1 / (RATE * (0.001 if loudest > level else 0.02))))
            gains.append(max(level / 0.1, 1) ** -0.75)
        channels = self.through_strip(track, *options, "--echo-gain", -6)
        self.assertEqual(len(channels), 3)
        for channel, samples in enumerate(channels):
            dry = [frame[channel] * gain for frame, gain in zip(track, gains)]
            self.assert_close(samples, [a + 10**-0.3 * b for a, b in zip(dry + [0] * 100, [0] * 100 + dry)], 2e-6)

    def test_the_meter_and_the_limiter_see_peaks_between_samples(self):
        # At a quarter of the rate, every sample misses the peak by 3 dB. It is loud only in the middle.
        levels = [0.1 + 0.8 * math.exp(-(((n - 1000) / 100) ** 4)) for n in range(2000)]
        track = [(level * math.sin(math.pi * (n + 0.5) / 2), 0.05) for n, level in enumerate(levels)]
        name = self.write("in.wav", to_wav(track, RATE, "float"))
        for options, ceiling in ((), 0.9), (("--ceiling", -6), 10**-0.3):
            peak, true_peak = re.search(r"peak (\S+) dBFS.*true peak (\S+)", self.succeed(name, *options)).groups()
            self.assertAlmostEqual(float(true_peak), 20 * math.log10(ceiling), delta=0.05)
            self.assertAlmostEqual(float(peak), 20 * math.log10(ceiling) - 3.01, delta=0.05)
        left, right = self.through_strip(track, "--ceiling", -6, "--release", 0.01)
        self.assertEqual(len(left), 2000)
        for quiet in slice(0, 700), slice(1400, 2000):
            self.assert_close(left[quiet], [frame[0] for frame in track[quiet]], 1e-6)
        self.assertAlmostEqual(right[1000], 0.05 * 10**-0.3 / 0.9, delta=1e-4)

    def test_the_block_length_changes_no_bit(self):
        options = "--high-pass", 80, "--bell-gain", 6, "--ratio", 3, "--echo", 0.01, "--ceiling", -20
        results = [self.through_strip(noise(700, 4), *options, "--block", block) for block in (1, 37, 64, 4096)]
        self.assertEqual(results[1:], results[:-1])

    def test_dither_keeps_a_level_below_one_step(self):
        self.succeed(self.write("in.wav", to_wav([(0.3 / 32768,) * 2] * 20000, RATE, "float")), "--fade", 0)
        left, right = from_wav(self.read("mixer.wav"))[1]
        self.assertAlmostEqual(sum(left) / len(left), 0.3, delta=0.02)
        self.assertAlmostEqual(rms([x - 0.3 for x in left]), 0.5, delta=0.02)
        self.assertAlmostEqual(sum((x - 0.3) * (y - 0.3) for x, y in zip(left, right)) / len(left), 0, delta=0.01)

    def test_a_wav_written_to_a_pipe(self):
        content = to_wav(noise(100, 1), RATE)
        for unknown in 0xFFFFFFFF, 0x7FFFF000:
            size = struct.pack("<I", unknown)
            name = self.write("in.wav", content[:4] + size + content[8:40] + size + content[44:])
            self.assertIn("100 frames", self.succeed(name))

    def test_default_tones_and_help(self):
        self.succeed()
        rate, (samples,) = from_wav(self.read("mixer.wav"))
        self.assertEqual((rate, len(samples)), (48000, 96000))
        tone = [32768 * 0.4 * math.sin(2 * math.pi * 440 * n / rate) for n in range(70000, 71000)]
        self.assert_close(samples[70000:71000], tone, 1.55)
        self.assertIn("--fade", self.succeed("--help"))

    def test_each_container_is_read_whole_or_refused(self):
        samples = list(range(-2000, 2000))
        for suffix, content in in_each_container(samples).items():
            with self.subTest(suffix):
                self.succeed(self.write("in." + suffix, content), "--fade", 0, "-o", "out.wav")
                self.assert_close(from_wav(self.read("out.wav"))[1][0], samples, 1)
                for length in len(content) * 2 // 3, len(content) - 2:
                    self.refuse("is cut short", self.write("in." + suffix, content[:length]))

    def test_stereo_adpcm(self):
        for rate in 8000, 44100, 48000:
            content = steady_adpcm(1000, -3000, 8, rate)
            self.succeed(self.write("in.wav", content), "--fade", 0, "-o", "out.wav")
            left, right = from_wav(self.read("out.wav"))[1]
            self.assert_close(left + right, [1000] * 4040 + [-3000] * 4040, 1)
            self.refuse("is cut short", self.write("in.wav", content[:2000]))

    def test_sizes_that_lose_no_sound(self):
        wav = in_each_container([500] * 100)["wav"]
        for riff, data in (0xFFFFFFFF, 0xFFFFFFFF), (0x7FFFF024, 0x7FFFF000), (len(wav), 200):
            content = wav[:4] + riff.to_bytes(4, "little") + wav[8:40] + data.to_bytes(4, "little") + wav[44:]
            self.succeed(self.write("in.wav", content), "--fade", 0, "-o", "out.wav")
            self.assert_close(from_wav(self.read("out.wav"))[1][0], [500] * 100, 1)

    def test_bad_input(self):
        good = self.write("good.wav", to_wav(noise(100, 1), RATE))
        self.refuse("absent.wav: No such file", good, "absent.wav")
        self.refuse("cannot be read as sound", self.write("in.wav", b"some text, and more of it"))
        self.refuse("no samples", self.write("in.wav", self.read(good)[:44]))
        self.refuse("cut short: it ends after 99 frames", self.write("in.wav", self.read(good)[:-1]))
        self.refuse("44100 Hz", good, self.write("in.wav", to_wav(noise(10, 1), 44100)))
        self.refuse("not a number", self.write("in.wav", to_wav(noise(20000, 1) + [(math.nan,)], RATE, "float")))
        self.refuse("is an input too", good, "-o", good)
        self.refuse("absent/out.wav", good, "-o", "absent/out.wav")
        self.refuse("once for each", good, good, "--gain", 3)
        self.refuse("--high-pass must be below half", good, "--high-pass", 4000)
        self.refuse("16 or 24 bits", good, "--bits", 20)


main()
