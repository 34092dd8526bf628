from pictures import flat, noise, png_samples, to_png
from program import ProgramTest, main


def distance(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b))


class Palette(ProgramTest):
    def palette_of(self, picture, *options):
        lines = self.succeed(self.write("in.png", to_png(picture)), *options).splitlines()[:-1]
        return [tuple(bytes.fromhex(line[1:7])) for line in lines]

    def test_each_colour_is_the_mean_of_the_pixels_nearest_to_it(self):
        picture = noise(37, 21)
        palette = self.palette_of(picture, "--colours", 5, "--rounds", 200)
        samples = png_samples(self.read("palette.png"))
        members = {colour: [] for colour in palette}
        for pixel, painted in zip((pixel for row in picture for pixel in row), zip(*[iter(samples)] * 3)):
            self.assertEqual(distance(pixel, painted), min(distance(pixel, colour) for colour in palette))
            members[painted].append(pixel)
        self.assertEqual(len(members), 5)
        for colour, pixels in members.items():
            self.assert_close(colour, [sum(channel) / len(pixels) for channel in zip(*pixels)], 1)

    def test_a_picture_of_few_colours_keeps_them_commonest_first(self):
        picture = [[(9, 9, 9), (250, 0, 3), (250, 0, 3), (0, 80, 0), (250, 0, 3), (0, 80, 0)]]
        self.assertEqual(self.palette_of(picture), [(250, 0, 3), (0, 80, 0), (9, 9, 9)])
        self.assertEqual(png_samples(self.read("palette.png")), flat(picture))

    def test_runs_on_its_own_picture(self):
        self.assertEqual(self.succeed("--colours", 4).count("#"), 4)

    def test_refuses_bad_input(self):
        self.refuse("--colours", "--colours", 0)
        self.refuse("is an input too", self.write("in.png", to_png(noise(2, 2))), "-o", "in.png")


main()
