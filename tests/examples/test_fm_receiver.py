import cmath
import math
import struct

from program import ProgramTest, main
from sounds import fit_tone, from_wav, to_wav


def station(rate, offset, hertz, deviation=30_000):
    """I and Q of 30 ms of a tone, beside another station 250 kHz up if the rate has room for it."""
    for n in range(rate * 3 // 100 + 3):
        t = 2 * math.pi * n / rate
        z = cmath.exp(1j * (offset * t + deviation / hertz * math.sin(hertz * t)))
        z += cmath.exp(1j * (offset + 250_000) * t) if rate > 900_000 else 0
        yield from (0.45 * z.real, 0.45 * z.imag)


def stereo_station(rate, pilot_hertz, left_hertz, right_hertz):
    """I and Q of 75 ms with a tone at half volume on each side."""
    phase, steps = 0, 8
    for n in range(rate * 3 // 40 * steps):
        t = 2 * math.pi * (n + 0.5) / (rate * steps)
        left, right, pilot = math.sin(left_hertz * t) / 2, math.sin(right_hertz * t) / 2, pilot_hertz * t + 2
        multiplex = 0.45 * (left + right + (left - right) * math.sin(2 * pilot)) + 0.09 * math.sin(pilot)
        phase += 2 * math.pi * 75_000 * multiplex / (rate * steps)
        if n % steps == 0:
            yield from (0.9 * math.cos(phase), 0.9 * math.sin(phase))


def as_int16(parts):
    return b"".join(struct.pack("<h", round(32767 * part)) for part in parts)


class FmReceiver(ProgramTest):
    def assert_tone(self, hertz, deviation, microseconds, noise=0.002):
        rate, (audio, right) = from_wav(self.read("fm_receiver.wav"))
        self.assertEqual((rate, audio), (48000, right))
        amplitude, rest = fit_tone(audio[240:1440], hertz / rate)
        expected = 16384 * deviation / 75_000 / math.hypot(1, 2 * math.pi * hertz * microseconds / 1e6)
        self.assertAlmostEqual(amplitude / expected, 1, delta=0.005)
        self.assertLess(rest, noise * expected)
        return audio

    def test_recovers_its_own_tone(self):
        self.succeed()
        self.assertEqual(len(self.assert_tone(1000, 75_000, 75)), 48000)

    def test_any_rate_gives_48_khz_with_de_emphasis(self):
        for rate, hertz, microseconds in (1_024_000, 3000, 75), (250_000, 12_000, 50), (2_400_001, 400, 0):
            with self.subTest(rate=rate):
                name = self.write("in.iq", as_int16(station(rate, -53_000, hertz)))
                self.succeed(name, "--rate", f"0{rate}", "--offset", -53_000, "--de-emphasis", microseconds)
                self.assertAlmostEqual(len(self.assert_tone(hertz, 30_000, microseconds)), 1441, delta=1)

    def test_a_pilot_tone_parts_the_sides(self):
        for rate, pilot_hertz in (480_000, 19_002), (300_000, 18_997):
            name = self.write("in.iq", as_int16(stereo_station(rate, pilot_hertz, 1000, 2400)))
            self.succeed(name, "--rate", rate, "--offset", 0, "--de-emphasis", 0)
            sides = from_wav(self.read("fm_receiver.wav"))[1]
            for side, own, other in zip(sides, (1000, 2400), (2400, 1000)):
                self.assertAlmostEqual(fit_tone(side[2400:3600], own / 48000)[0] / (16384 * 0.45), 1, delta=0.01)
                self.assertLess(fit_tone(side[2400:3600], other / 48000)[0], 16384 * 0.45 / 100)

    def test_bytes(self):
        name = self.write("in.iq", bytes(round(127.5 + 127 * part) for part in station(960_000, 100_000, 1000)))
        self.succeed(name, "--bits", 8)
        self.assert_tone(1000, 30_000, 75, noise=0.005)

    def test_help(self):
        self.assertIn("--offset", self.succeed("--help"))

    def test_bad_input(self):
        self.refuse("absent.iq: No such file", "absent.iq")
        self.refuse("empty", self.write("in.iq", b""))
        self.refuse("4-byte pairs", self.write("in.iq", bytes(102)))
        self.refuse("is a WAV", self.write("in.wav", to_wav([(0, 0)], 960_000)))
        self.refuse("half of --rate", "--offset", 500_000)
        self.refuse("--rate", "--rate", 0)
        self.refuse("8 or 16", "--bits", 12)


main()
