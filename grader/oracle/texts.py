"""Strings, varied by kind."""

import re
import string
from collections.abc import Hashable

from grader.oracle.clues import Clues
from grader.oracle.dealer import Dealer
from grader.spec import model

DEFAULT_ALPHABET = string.ascii_lowercase + "ABCXYZ" + string.digits + " .,!?-"
_KINDS = ["runs", "mirror", "almost mirror", "clues", "clues"] + ["few letters"] * 2 + ["plain", "words", "echo"] * 3


def alphabet_of(declared: model.Text, clues: Clues) -> str:
    def spelt_out(span: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(span[0][0]), ord(span[0][2]) + 1))) or span[0]

    if declared.alphabet is None:
        return "".join(dict.fromkeys(DEFAULT_ALPHABET + clues.letters))
    return re.sub(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]", spelt_out, declared.alphabet)


class Texts:
    """Draws the strings of one input. Later ones echo earlier ones, as a pattern does its text."""

    def __init__(self, dealer: Dealer, clues: Clues) -> None:
        self.dealer, self.chance, self.clues = dealer, dealer.random, clues
        self.seen: list[str] = []

    def text(self, deck: Hashable, declared: model.Text, length: int, allowed: tuple[int, int]) -> str:
        alphabet, kind = alphabet_of(declared, self.clues), self.dealer.deal((deck, "text"), _KINDS)
        echo = self._echo() if kind == "echo" and self.seen else None
        fits = echo is not None and allowed[0] <= len(echo) <= allowed[1] and set(echo) <= set(alphabet)
        self.seen.append(echo if echo is not None and fits else self._new(kind, alphabet, length))
        return self.seen[-1]

    def _echo(self) -> str:
        earlier = self.chance.choice(self.seen)
        start = self.chance.randint(0, len(earlier))
        shuffled = "".join(self.chance.sample(earlier, len(earlier)))
        return self.chance.choice((earlier, earlier, earlier[start:], earlier[:start], earlier.swapcase(), shuffled))

    def _new(self, kind: str, alphabet: str, length: int) -> str:
        chance = self.chance
        few = chance.choices(alphabet, k=chance.randint(1, 3))
        if kind == "words" and " " in alphabet:
            words = ["".join(chance.choices(alphabet, k=chance.randint(1, 3))) for _ in range(length // 12 + 1)]
            cased = [word.upper() for word in words[:1] if set(word.upper()) <= set(alphabet)]
            return " ".join(chance.choices(words + cased, k=length))[:length]
        if kind == "runs":
            return "".join(chance.choice(few) * chance.randint(1, length // 2 + 1) for _ in range(length))[:length]
        if kind == "clues":
            few = few[:1] + [letter for letter in self.clues.letters if letter in alphabet]
        letters = chance.choices(few if kind in ("few letters", "clues") else alphabet, k=length)
        if "mirror" in kind and length > 1:
            letters[-(length // 2) :] = reversed(letters[: length // 2])
            if kind == "almost mirror":
                place = chance.randrange(length)
                other = letters[place].swapcase()
                letters[place] = other if other in alphabet else chance.choice(alphabet)
        return "".join(letters)
