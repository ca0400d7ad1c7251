"""Locale codes, and the names of files and folders that are called after one."""

from dataclasses import dataclass

import regex
from babel import localedata

from model.language import Target

PARADOX = {
    Target.SIMPLIFIED: "simp_chinese",
    Target.TRADITIONAL: "trad_chinese",
    Target.ENGLISH: "english",
}
REGIONS = {Target.SIMPLIFIED: "CN", Target.TRADITIONAL: "TW", Target.ENGLISH: "US"}
CODE = r"[a-z]{2}(?:[-_](?:Han[st](?:[-_][A-Z]{2})?|r?[A-Z]{2}|[a-z]{2}))?"
OTHER_WORDS = "french|german|spanish|russian|polish|braz_por|japanese|korean"
WORDS = rf"(?i:english|(?:simp_|trad_|s|t)?chinese|{OTHER_WORDS})"
# A folder's whole name or its ending, or the same of a file's name before its suffix.
IN_PATH = regex.compile(rf"(?<![^/._-])(?:(?<=^|/|l_){WORDS}|{CODE})(?=/|\.lproj/|\.[A-Za-z]+$)")


def target_of(code: str) -> Target | None:
    """None for a third language."""
    if regex.match(r"(?i)en(?:glish)?(?![a-z])", code):
        return Target.ENGLISH
    if not regex.match(r"(?i)zh(?![a-z])|\w*chinese", code):
        return None
    is_traditional = regex.search("(?i)tw|hk|mo|hant|^t", code) and "hans" not in code.lower()
    return Target.TRADITIONAL if is_traditional else Target.SIMPLIFIED


def code_for(target: Target, separator: str = "-") -> str:
    return "en" if target is Target.ENGLISH else f"zh{separator}{REGIONS[target]}"


def code_like(code: str, target: Target, separator: str = "-") -> str:
    """In the style of `code`: en_us gives zh_cn, and en-rGB gives zh-rCN."""
    if regex.fullmatch(WORDS, code):
        if code.islower():
            return PARADOX[target]
        return "English" if target is Target.ENGLISH else "Chinese"
    if not (styled := regex.fullmatch(r"..([-_])(r?)(..)", code)):
        return code_for(target, separator)
    region = REGIONS[target].lower() if styled[3].islower() else REGIONS[target]
    return f"{target.language}{styled[1]}{styled[2]}{region}"


@dataclass(frozen=True)
class LocalePath:
    """A path cut at its locale codes. A file and its folder may each have one."""

    path: str
    codes: list[regex.Match[str]]

    @classmethod
    def of(cls, path: str) -> "LocalePath":
        codes = [c for c in IN_PATH.finditer(path) if len(c[0]) > 5 or localedata.exists(c[0][:2])]
        ours = [code for code in codes if target_of(code[0])]
        return cls(path, ours or codes[-1:])

    @property
    def target(self) -> Target | None:
        return target_of(self.codes[-1][0]) if self.codes else None

    @property
    def family(self) -> str:
        """What all the languages' files have in common; and the default one, which has no code."""
        kept, done = [], 0
        for code in self.codes:
            kept.append(self.path[done : code.start()].rstrip("._-"))
            done = code.end()
        return "".join([*kept, self.path[done:]])

    def renamed(self, target: Target) -> str:
        if not self.target or self.target.language is target.language:
            return self.path
        path = self.path
        separator = "_" if regex.search(r"_locales/|\.(properties|pot?|lang)$", path) else "-"
        for code in reversed(self.codes):
            own = "-r" if path[: code.start()].endswith("values-") else separator
            path = path[: code.start()] + code_like(code[0], target, own) + path[code.end() :]
        return path
