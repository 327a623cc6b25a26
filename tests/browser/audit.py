"""What every state of every screen must pass."""

import os
from pathlib import Path

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
SIZES = [(1920, 1080), (820, 1180), (1180, 820)]

VIOLATIONS = """async () => {
    const values = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const {violations} = await axe.run({runOnly: {type: "tag", values}, preload: false, resultTypes: ["violations"]});
    return violations.flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""

# A link within a sentence is exempt, as it is in WCAG. A checkbox is tapped by its label.
SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, input, select, textarea, summary")]
    .filter((target) => target.checkVisibility() && !target.matches("p > a:not(.button)"))
    .map((target) => target.matches("[type=checkbox], [type=radio]") ? target.labels[0] : target)
    .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 48)
    .map((target) => target.outerHTML)"""

SCROLLING = """() => [document.documentElement, ...document.querySelectorAll(".page:has(.items), .tabs, .entry")]
    .filter((box) => box.scrollWidth > box.clientWidth
        || (box.scrollHeight > box.clientHeight && document.querySelector(".bedside, .wall")))
    .map((box) => box.className || "the page")"""


def audit(page, state):
    """With SCREENSHOTS set to a folder, it also leaves a picture of the state at each size, light and dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    folder = os.environ.get("SCREENSHOTS")
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        # The scheme changes colours alone, so the layout at the other sizes is checked once.
        for width, height in SIZES if folder or scheme == "light" else SIZES[-1:]:
            page.set_viewport_size({"width": width, "height": height})
            if folder:
                page.screenshot(path=f"{folder}/{state}-{width}-{scheme}.png")
            assert page.evaluate(SMALL_TARGETS) == [], f"small targets in {state} at {width} px"
            assert page.evaluate(SCROLLING) == [], f"scrolling in {state} at {width} px"
        violations = page.evaluate(VIOLATIONS)
        assert not violations, f"{state}, {scheme}: " + "\n".join(violations)
