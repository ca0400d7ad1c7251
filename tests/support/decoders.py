"""Decoders that fail in chosen ways, which real weights can't be made to."""

import random
import re
from types import MappingProxyType

from model.decoding.search import Hypothesis
from model.decoding.sentence_translator import Candidate
from model.language import Language, Target
from model.pipeline.translator import Translator
from model.translation import Request

SECRET = {Target.SIMPLIFIED: "secret", Target.ENGLISH: "秘密"}


class ScriptedDecoder:
    """Answers only the prompts it was given answers for, and records what it was asked."""

    doubt_below = MappingProxyType({})

    def __init__(self, vocabulary, answers):
        self.vocabulary, self.answers, self.asked = vocabulary, answers, []

    def decode(self, sentences, beam_width, pause):
        self.asked += [(text, beam_width) for text, _ in sentences]
        hypothesis = Hypothesis([1, 2], -0.1, True)
        return [[Candidate(self.answers.get(text, ""), hypothesis)] for text, _ in sentences]


def scripted(decoder, text, answers):
    script = ScriptedDecoder(decoder.vocabulary, answers)
    return Translator.using(script).translate([Request(text)])[0], script.asked


class BadDecoder:
    """Drops, doubles and shuffles tags, invents markup, loops, and says nothing, at random."""

    doubt_below = MappingProxyType({})

    def __init__(self, vocabulary):
        self.vocabulary = vocabulary

    def decode(self, sentences, beam_width, pause):
        return [[self.garble(text, into, n) for n in range(beam_width)] for text, into in sentences]

    def garble(self, text, into, rank):
        rng = random.Random(f"{text}{rank}")
        words = ["甲", "乙丙", "丁。"] if into is Language.CHINESE else ["foo", "bar", "baz."]
        junk = [
            "**",
            "||",
            "`",
            "\n",
            "# ",
            "- ",
            "<@9>",
            "@everyone",
            "<x7>",
            "</b0>",
            "\U00040001",
        ]
        parts = re.findall(r"</?[xb]\d>|\d+", text)
        # Its translation of the secret is recognisable, and is put anywhere at all.
        extras = [*words, *["SECRET"] * any(secret in text for secret in SECRET.values())]
        for word in extras:
            parts.insert(rng.randint(0, len(parts)), word)
        match rng.randrange(8):
            case 0:
                rng.shuffle(parts)
            case 1:
                parts.pop(rng.randrange(len(parts)))
            case 2:
                parts.append(rng.choice(parts))
            case 3:
                parts.insert(rng.randint(0, len(parts)), rng.choice(junk))
            case 4:
                parts = rng.choice([[], words * 9])
        return Candidate(" ".join(parts), Hypothesis([1], -1.0, rng.random() > 0.05))
