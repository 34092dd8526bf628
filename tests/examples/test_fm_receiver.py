import cmath
import math

from program import ProgramTest, main
from sounds import from_wav, low_pass, to_wav


class FmReceiver(ProgramTest):
    def test_recovers_its_own_tone(self):
        self.succeed()
        rate, (audio,) = from_wav(self.read("fm_receiver.wav"))
        self.assertEqual((rate, len(audio)), (48000, 48000))
        settled = audio[480:]
        turn = [cmath.exp(2j * math.pi * 1000 * n / rate) for n in range(len(settled))]
        tone = 2 * sum(x / z for x, z in zip(settled, turn)) / len(settled)
        self.assertAlmostEqual(abs(tone), 16384, delta=100)
        self.assert_close(settled, [(tone * z).real for z in turn], 164)

    def test_matches_a_plain_receiver(self):
        # Three blocks, the last too short to give any audio.
        rate, offset, count = 1_024_000, -203_000, 2 * 4096 + 3
        seconds = [n / rate for n in range(count)]
        signal = [90 * cmath.exp(1j * (2 * math.pi * offset * t + 9 * math.sin(2 * math.pi * 3100 * t))) for t in seconds]
        iq = bytes(round(part + 127.5) for z in signal for part in (z.real, z.imag))
        self.succeed(self.write("in.iq", iq), "--rate", rate, "--offset", offset)

        shifted = [
            complex(i - 127.5, q - 127.5) * cmath.exp(-2j * math.pi * offset * t)
            for i, q, t in zip(iq[::2], iq[1::2], seconds)
        ]
        channel = low_pass(shifted, 110_000 / rate, 32, decimation=4)
        angles = [0] + [cmath.phase(now / before) for before, now in zip(channel, channel[1:])]
        expected = [x * 256_000 / (2 * math.pi * 75_000) * 16384 for x in low_pass(angles, 15 / 256, 60, decimation=5)]
        audio_rate, (audio,) = from_wav(self.read("fm_receiver.wav"))
        self.assertEqual((audio_rate, len(audio)), (51200, len(expected)))
        # The first angle is taken against silence, and is 0 or pi by the sign of a zero.
        self.assert_close(audio[25:], expected[25:], 0.6)

    def test_help(self):
        self.assertIn("--offset", self.succeed("--help"))

    def test_bad_input(self):
        self.refuse("absent.iq: No such file", "absent.iq")
        self.refuse("empty", self.write("in.iq", b""))
        self.refuse("odd number", self.write("in.iq", bytes(101)))
        self.refuse("is a WAV", self.write("in.wav", to_wav([(0, 0)], 960_000)))
        self.refuse("half of --rate", "--offset", 500_000)
        self.refuse("--rate", "--rate", 0)


main()
