import math

from program import ProgramTest, main
from sounds import from_wav, rms, to_wav

FULL_SCALE = 2**23
SECONDS = 0.25


def sweep(t, low, high):
    """From `low` to `high` hertz. Its ends fade, so that it holds next to nothing outside that band."""
    edge = min(t, SECONDS - t) / 0.04
    fade = (1 + math.erf(8 * edge - 4)) / 2 if edge > 0 else 0
    return 0.9 * fade * math.sin(2 * math.pi * t * (low + (high - low) * t / (2 * SECONDS)))


class Resampler(ProgramTest):
    def converted_sweep(self, rate, to, low, high):
        frames = [(sweep(n / rate, low, high),) for n in range(round(SECONDS * rate))]
        self.succeed(self.write("in.wav", to_wav(frames, rate, "float")), "--rate", to)
        found_rate, (samples,) = from_wav(self.read("resampler.wav"))
        self.assertEqual((found_rate, len(samples)), (to, math.ceil(len(frames) * to / rate)))
        return [x / FULL_SCALE for x in samples]

    def test_the_pass_band_is_flat_and_has_no_images(self):
        for rate, to in (44100, 48000), (48000, 44100), (8000, 96000), (192000, 11025), (96000, 48000), (16000, 16000):
            with self.subTest(rate=rate, to=to):
                top = 0.45 * min(rate, to)
                got = self.converted_sweep(rate, to, 0, top)
                ideal = [sweep(n / to, 0, top) for n in range(len(got))]
                step = len(got) // 50
                gains = [rms(got[i : i + step]) / rms(ideal[i : i + step]) for i in range(4 * step, 46 * step, step)]
                self.assertLess(max(abs(20 * math.log10(gain)) for gain in gains), 0.0001)
                # Ripple, images and any shift in time together stay under -100 dB.
                self.assert_close(got, ideal, 0.9e-5)

    def test_aliasing_is_under_minus_100_db(self):
        for rate, to in (48000, 44100), (96000, 44100), (44100, 8000), (192000, 48000), (48001, 44100), (96001, 8000):
            with self.subTest(rate=rate, to=to):
                self.assertLess(max(map(abs, self.converted_sweep(rate, to, to / 2, rate / 2))), 0.9e-5)

    def test_any_two_rates(self):
        for rate, to in (44100, 48001), (48001, 48000), (1009, 768000), (383999, 1000):
            with self.subTest(rate=rate, to=to):
                cycles = 0.2 * min(rate, to) / to
                frames = [(0.5 * math.sin(2 * math.pi * cycles * to * n / rate),) for n in range(max(400, 400 * rate // to))]
                self.assertIn("Resampler", self.succeed(self.write("in.wav", to_wav(frames, rate, "float")), "--rate", to))
                (samples,) = from_wav(self.read("resampler.wav"))[1]
                self.assertEqual(len(samples), math.ceil(len(frames) * to / rate))
                # Three samples of a tone give its amplitude and its phase, wherever its cycles end.
                turn, gap, middle = 2 * math.pi * cycles, round(0.25 / cycles), len(samples) // 2
                for n in range(middle, middle + 20):
                    sine, cosine = samples[n], (samples[n + gap] - samples[n - gap]) / (2 * math.sin(turn * gap))
                    self.assertAlmostEqual(math.hypot(sine, cosine) / FULL_SCALE, 0.5, delta=6e-5)
                    self.assertLess(abs(math.remainder(math.atan2(sine, cosine) - turn * n, 2 * math.pi)), 0.51 * turn)

    def test_channels_stay_apart(self):
        levels = 0.1, -0.2, 0.3, 0, 0.5
        self.succeed(self.write("in.wav", to_wav([levels] * 1000, 32000)), "--rate", 22050, "--bits", 16)
        channels = from_wav(self.read("resampler.wav"))[1]
        self.assert_close([samples[345] for samples in channels], [32768 * level for level in levels], 2)

    def test_one_frame_default_sweep_and_help(self):
        self.assertIn("6 frames", self.succeed(self.write("in.wav", to_wav([(0.5,)], 8000))))
        self.assertIn("48000 frames at 48000 Hz, by 160 / 147", self.succeed())
        self.assertIn("--rate", self.succeed("--help"))

    def test_bad_input(self):
        good = self.write("good.wav", to_wav([(0,)] * 100, 44100))
        self.refuse("16 or 24 bits", good, "--bits", 20)
        self.refuse("cut short", self.write("in.wav", self.read(good)[:-2]))
        self.refuse("is an input too", good, "-o", good)


main()
