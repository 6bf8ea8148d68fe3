"""The samples that write a PNG file, checked by the pixels in the file."""
import ctypes
import ctypes.util
import tempfile
import unittest
from pathlib import Path

from sample_run import DEVICE, run

LIBPNG = ctypes.CDLL(ctypes.util.find_library("png16"))
RGB = 2


class PngImage(ctypes.Structure):
    _fields_ = [("opaque", ctypes.c_void_p), ("version", ctypes.c_uint32),
                ("width", ctypes.c_uint32), ("height", ctypes.c_uint32),
                ("format", ctypes.c_uint32), ("rest", ctypes.c_char * 76)]


def read_rows(path):
    image = PngImage(version=1)
    assert LIBPNG.png_image_begin_read_from_file(ctypes.byref(image), bytes(path))
    image.format = RGB
    rows = (ctypes.c_ubyte * 3 * image.width * image.height)()
    assert LIBPNG.png_image_finish_read(ctypes.byref(image), None, rows, 0, None)
    return [[tuple(pixel) for pixel in row] for row in rows]


def write_rows(path, rows):
    image = PngImage(version=1, width=len(rows[0]), height=len(rows), format=RGB)
    pixels = bytes(value for row in rows for pixel in row for value in pixel)
    assert LIBPNG.png_image_write_to_file(ctypes.byref(image), bytes(path), 0, pixels, 0, None)


class Pictures(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def draw(self, name, flags, file):
        done = run(name, f"--device {DEVICE} -q -e {flags}", self.folder)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "Passed!\n", ""))
        return read_rows(self.folder / file)

    def test_each_verifies_at_any_size(self):
        for name, file in ("mandelbrot", "mandelbrot.png"), ("image-filter", "edges.png"):
            for side in 1, 131:
                rows = self.draw(name, f"-x {side} -i 2", file)
                self.assertEqual((len(rows), len(rows[0])), (side, side))

    def test_the_set_is_black(self):
        real_axis = self.draw("mandelbrot", "-x 54 -o set.png", "set.png")[27]
        black = [round(-2.1 + 0.05 * x, 2) for x, rgb in enumerate(real_axis) if rgb == (0, 0, 0)]
        self.assertAlmostEqual(black[0], -2, delta=0.051)
        self.assertAlmostEqual(black[-1], 0.25, delta=0.051)

    def test_a_step_in_red_is_a_red_edge(self):
        write_rows(self.folder / "step.png", [[(10, 7, 7)] * 3 + [(30, 7, 7)] * 2] * 2)
        flat, edge = (0, 0, 0), (4 * 20, 0, 0)
        self.assertEqual(self.draw("image-filter", "--from step.png", "edges.png"),
                         [[flat, flat, edge, edge, flat]] * 2)

    def test_a_bad_file_is_named(self):
        (self.folder / "text.png").write_text("This is no picture.\n")
        for flags, status, cause in [("--from absent.png", 2, "cannot read absent.png: No such"),
                                     ("--from text.png", 2, "cannot read text.png: Not a PNG"),
                                     ("-x 9 -o absent/a.png", 1, "cannot write absent/a.png: No")]:
            with self.subTest(flags):
                done = run("image-filter", flags, self.folder)
                self.assertEqual(done.returncode, status)
                self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
