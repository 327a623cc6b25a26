"""An A4 sheet that writes users' text as it is. Lengths are millimetres."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import Literal, cast

import pymupdf_fonts
from fpdf import FPDF
from fpdf.fonts import TTFFont

from cdss.programme.digest import Outcome

Colour = tuple[int, int, int]
INK, MUTED, RULE, WASH, WHITE = (20, 28, 36), (80, 92, 104), (200, 207, 214), (240, 243, 246), (255, 255, 255)
CRITICAL, WARNING, WARNING_WASH = (184, 29, 19), (125, 74, 0), (255, 244, 217)
SOURCES: dict[Outcome, Colour] = {"heard": (11, 92, 181), "confirmed": (17, 105, 58), "monitor": MUTED}

LEFT, TOP, WIDTH, BOTTOM = 13.0, 13.0, 184.0, 274.0
BODY_PT, LINE = 8.5, 4.3
ELLIPSIS, NO_GLYPH = "…", "▯"
# From here on come scripts that join their letters or run from right to left.
FIRST_SHAPED, LAST_SHAPED = "\u0590", "\u0e7f"


@cache
def _font(name: str) -> bytes:
    return bytes(pymupdf_fonts.myfont(name))


class Paper(FPDF):
    def __init__(self, scratch: Path) -> None:
        """Fonts must be files, and must stay in `scratch` until the output is made."""
        super().__init__(format="A4")
        self.set_auto_page_break(False)
        self.c_margin = 0
        # Or else "{nb}" in a text would become the number of pages.
        self.alias_nb_pages("")
        for style, name in (("", "figo"), ("B", "figbo")):
            (path := scratch / f"{name}.ttf").write_bytes(_font(name))
            self.add_font("text", style, path)
            # The PDF never holds these, and shaping reads the file. Parsing them would be half of a report's work.
            for table in ("GDEF", "GPOS", "GSUB"):
                del cast(TTFFont, self.fonts[f"text{style}"]).ttfont[table]

    def put(
        self,
        x: float,
        y: float,
        width: float,
        text: str,
        *,
        size: float = BODY_PT,
        bold: bool = False,
        colour: Colour = INK,
        align: Literal["L", "C", "R"] = "L",
    ) -> None:
        """One line, cut to `width`. `y` is its top."""
        line = self.lines(text, width, 1, size=size, bold=bold)[0]
        self.set_text_color(colour)
        self.set_xy(x, y)
        self.cell(width, size / BODY_PT * LINE, line, align=align)

    def lines(self, text: str, width: float, most: int, *, size: float = BODY_PT, bold: bool = False) -> list[str]:
        self.set_font("text", "B" if bold else "", size)
        rest, lines = self._printable(text), list[str]()
        self.set_text_shaping(any(FIRST_SHAPED <= character <= LAST_SHAPED for character in rest))
        while self.get_string_width(rest) > width + 0.01:
            if len(lines) + 1 == most:
                return [*lines, rest[: self._fitting(rest, width - 3)].rstrip() + ELLIPSIS]
            fitting = self._fitting(rest, width)
            cut = space if (space := rest.rfind(" ", 0, fitting + 1)) > 0 else fitting
            lines, rest = [*lines, rest[:cut]], rest[cut:].lstrip()
        return [*lines, rest]

    def mark(self, x: float, y: float, source: Outcome, radius: float = 0.9) -> None:
        """The shape of a source, which tells them apart in black and white too."""
        self.set_draw_color(SOURCES[source])
        self.set_fill_color(WHITE if source == "heard" else SOURCES[source])
        self.set_line_width(0.3)
        if source == "heard":
            self.circle(x, y, radius, "DF")
        elif source == "confirmed":
            self.rect(x - radius, y - radius, 2 * radius, 2 * radius, "F")
        else:
            self.polyline([(x - radius * 1.3, y), (x + radius * 1.3, y)])

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self.set_fill_color(colour)
        self.rect(x, y, width, height, "F")

    def stroke(self, points: list[tuple[float, float]], colour: Colour = RULE, thickness: float = 0.2) -> None:
        self.set_draw_color(colour)
        self.set_line_width(thickness)
        self.polyline(points)

    def _fitting(self, text: str, width: float) -> int:
        low, high = 1, min(len(text), int(width * 2))
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.get_string_width(text[:middle]) <= width else (low, middle - 1)
        return low

    def _printable(self, text: str) -> str:
        """A character that the font lacks shows as a box, so that nothing vanishes unseen."""
        tidy = " ".join(unicodedata.normalize("NFC", text).split())
        if tidy.isascii() and tidy.isprintable():
            return tidy
        shown = (c for c in tidy if unicodedata.category(c) not in ("Cc", "Cf") and c != "\ufe0f")
        return "".join(c if ord(c) in getattr(self.current_font, "cmap", ()) else NO_GLYPH for c in shown)
