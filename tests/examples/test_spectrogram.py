import math

from pictures import png_samples, png_size
from program import ProgramTest, main
from sounds import to_wav


def mels(hertz):
    return math.log10(1 + hertz / 700)


class Spectrogram(ProgramTest):
    def test_a_tone_lights_its_own_band(self):
        rate, bands = 8000, 40
        tones = [500] * 2000 + [2500] * 2000
        frames = [(0.5 * math.sin(2 * math.pi * hertz * n / rate), 0) for n, hertz in enumerate(tones)]
        self.succeed(self.write("in.wav", to_wav(frames, rate)), "--bands", bands, "--zoom", 1, "--window", 401)
        png = self.read("spectrogram.png")
        width, height = png_size(png)
        self.assertEqual((width, height), (51, bands))
        samples = png_samples(png)
        for column, hertz in (10, 500), (40, 2500):
            light = [sum(samples[3 * (row * width + column) :][:3]) for row in reversed(range(bands))]
            band = round(mels(hertz) / mels(rate / 2) * (bands + 1)) - 1
            self.assertEqual(light[band], max(light))
            self.assertLess(max(light[: band - 6] + light[band + 7 :], default=0), light[band] / 2)

    def test_one_sample_silence_and_the_default(self):
        self.succeed(self.write("in.wav", to_wav([(0,)], 8000)))
        self.assertEqual(png_size(self.read("spectrogram.png")), (2, 160))
        self.assertIn("201 frames", self.succeed())

    def test_bad_input(self):
        self.refuse("cannot be read as sound", self.write("in.wav", b"some text"))
        self.refuse("--window", "--window", 3)


main()
