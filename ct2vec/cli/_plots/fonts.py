"""Finds fonts for a plot's words, in whatever script they are."""

import logging
from contextlib import suppress

from matplotlib import font_manager, rcParams


def add_fonts_for(text: str) -> set[str]:
    """Let matplotlib fall back on installed fonts. Return the characters that none of them has."""
    # It would tell of each font that has no bold face.
    logging.getLogger(font_manager.__name__).setLevel(logging.ERROR)
    families = list(rcParams["font.family"])
    missing = _lacked_by(font_manager.findfont(font_manager.FontProperties()), set(text))
    # The last resort has a box for every character.
    others = {font.name for font in font_manager.fontManager.ttflist if "Resort" not in font.name}
    for family in sorted(others):
        if not missing:
            break
        with suppress(OSError, RuntimeError, ValueError):  # removed, or of bitmaps only
            properties = font_manager.FontProperties(family=[family])
            lacked = _lacked_by(
                font_manager.findfont(properties, fallback_to_default=False), missing
            )
            if lacked != missing:
                families, missing = [*families, family], lacked
    rcParams["font.family"] = families
    return missing


def _lacked_by(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {each for each in characters if not font.get_char_index(ord(each))}
