import math
import re

from program import ProgramTest, main
from sounds import from_wav, rms, to_wav


def reported_gain(text):
    return float(re.search(r"gain of (\S+) dB", text)[1])


class Denoise(ProgramTest):
    def test_the_reported_gain_is_that_of_the_file(self):
        rate = 8000
        clean = [0.3 * math.sin(0.3 * n) * max(-math.sin(2 * math.pi * n / 4000), 0) for n in range(12000)]
        gain = reported_gain(self.succeed(self.write("in.wav", to_wav([(x, x) for x in clean], rate)), "--snr", 0))
        found_rate, (samples,) = from_wav(self.read("denoise.wav"))
        self.assertEqual((found_rate, len(samples)), (rate, len(clean)))
        error = rms([got / 32768 - x for got, x in zip(samples, clean)])
        self.assertAlmostEqual(20 * math.log10(rms(clean) / error), gain, delta=0.1)
        self.assertGreater(gain, 10)

    def test_one_sample_and_the_default(self):
        self.succeed(self.write("in.wav", to_wav([(0.5,)], 8000)))
        self.assertEqual(len(from_wav(self.read("denoise.wav"))[1][0]), 1)
        self.assertGreater(reported_gain(self.succeed()), 10)

    def test_bad_input(self):
        self.refuse("cannot be read as sound", self.write("in.wav", b"some text"))
        self.refuse("silent", self.write("in.wav", to_wav([(0,)] * 9, 8000)))


main()
