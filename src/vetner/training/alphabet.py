"""What is known of characters before any training: which exist, how they are read, and how they look."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from pylopdf_fonts_zh_cn import sans_path
from pypinyin.contrib.tone_convert import to_tone3
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict

from vetner.errors import VetnerError
from vetner.features.characters import FIRST_ID
from vetner.features.pinyin import Pinyin
from vetner.text.fold import fold, is_chinese

GLYPH_SIZE = 64


@cache
def gbk_characters() -> str:
    """GBK's Chinese characters, folded."""
    every = "".join(map(chr, range(0x4E00, 0xA000))).encode("gbk", "ignore").decode("gbk")
    return "".join(sorted(set(fold(every))))


@cache
def pinyin_tables() -> Pinyin:
    """pypinyin's readings of GBK, and its phrases in which some character is read another way."""

    @cache
    def spell(syllable: str) -> str:
        spelt = to_tone3(syllable)
        return spelt if spelt[-1].isdigit() else spelt + "0"

    readings = {c: spell(pinyin_dict[ord(c)].split(",")[0]) for c in gbk_characters() if ord(c) in pinyin_dict}
    usual: defaultdict[str, str] = defaultdict(str)
    for character, syllable in readings.items():
        usual[syllable] += character
    phrases = {}
    for phrase, choices in phrases_dict.items():
        syllables = [spell(choice[0]) for choice in choices]
        if phrase == fold(phrase) and len(syllables) == len(phrase) and syllables != [readings.get(c) for c in phrase]:
            phrases[phrase] = " ".join(syllables)
            for syllable in syllables:
                usual.setdefault(syllable, "")
    return Pinyin(dict(sorted(usual.items())), phrases)


def homophones() -> dict[str, str]:
    """The characters of each syllable, whatever the tone."""
    groups: defaultdict[str, str] = defaultdict(str)
    for syllable, characters in pinyin_tables().usual.items():
        groups[syllable[:-1]] += characters
    return {syllable: characters for syllable, characters in groups.items() if characters}


def glyph_images(alphabet: str, font: str = "") -> NDArray[np.uint8]:
    """An image for each character id. A character that is not Chinese has noise, the same every time."""
    return np.stack([_image(character, font) for character in ["\0"] * FIRST_ID + list(alphabet)])


@cache
def _image(character: str, font: str) -> NDArray[np.uint8]:
    if not is_chinese(character):
        return np.random.default_rng(ord(character)).integers(0, 256, (GLYPH_SIZE, GLYPH_SIZE), np.uint8)
    image = Image.new("L", (GLYPH_SIZE, GLYPH_SIZE))
    ImageDraw.Draw(image).text((GLYPH_SIZE / 2, GLYPH_SIZE / 2), character, fill=255, font=_font(font), anchor="mm")
    return np.asarray(image)


@cache
def _font(path: str) -> ImageFont.FreeTypeFont:
    try:
        with (Path(path) if path else sans_path()).open("rb") as file:
            font = ImageFont.truetype(file, GLYPH_SIZE - 4, layout_engine=ImageFont.Layout.BASIC)
    except OSError as error:
        raise VetnerError(f"{path}: cannot open this font ({error}). Give a .ttf, .ttc or .otf file.") from None
    if bytes(font.getmask("牛")) == bytes(font.getmask("猪")):
        raise VetnerError(f"{path}: this font has no Chinese characters. Give one that has, or leave --font out.")
    return font
