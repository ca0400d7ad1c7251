"""What must never be translated, as patterns.

Each pattern either fails within a few characters or can start only once in a run, so that
scanning stays linear. Word boundaries are ASCII ones: Chinese is typed with no space around these.
"""

import regex

from model.text.masks import MASK_RANGE

WORD = "A-Za-z0-9"
START = rf"(?<![{WORD}])"
END = rf"(?![{WORD}])"

CODE_BLOCK = r"(?<!`)`{3,}+(?s:.*?)`{3,}+"
INLINE_CODE = r"(?<!`)``(?!`)(?s:.+?)``|`[^`]++`"
LINE_MARKERS = r"(?:(?:>{1,3}|#{1,6}|-#|[-*+•]|[0-9]{1,9}[.)]|\[[ xX]\])[ \t]++|[0-9]{1,3}、)"
ESCAPE = r"\\[!-/:-@\[-`{-~]|\\[nt]|§[0-9a-fk-or]"  # the last is a Minecraft colour
ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"

DISCORD = (
    r"</[-\w]{1,32}(?: [-\w]{1,32}){0,2}:\d+>"  # a command
    r"|<(?!/?[A-Za-z][A-Za-z0-9]*>)[!-;=?-~]++>"  # a mention, emoji, timestamp or <url>
    r"|>>\w+<<"
)
TAG = (
    r"<(?P<closing>/?)(?P<tag>[A-Za-z][A-Za-z0-9]*+)"
    r"""(?: +[\w:-]+=(?:"[^"<>]*+"|[^\s<>"]++))* ?/?>"""
)

URL_CHARACTER = (
    r"""[^\s<>()|"`\p{Han}\u2010-\u206f\u3000-\u303f\uff00-\uffef\p{Emoji_Presentation}]"""
)
# Chinese belongs to an address after a separator (/wiki/中文), but not straight after a letter.
URL_REST = (
    rf"(?:{URL_CHARACTER}|\|(?=[{WORD}])(?<!\|\|)|\((?:{URL_CHARACTER}|\p{{Han}})*+\)"
    r"|(?<=[/=#_:+-]|[/=][0-9]{1,4})\p{Han}++)+(?<![.,:;!?'*_~\]])"
)
URL_START = r"(?:[a-z][a-z0-9]{1,9}://|www\.|(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,6}/)"
URL = rf"{START}(?i:{URL_START})(?:(?!\]\(){URL_REST})"
EMAIL = rf"(?<![{WORD}.+-]|[{WORD}]_)[{WORD}][{WORD}_.+-]{{0,63}}+@[{WORD}-]++(?:\.[{WORD}-]++)+"

PATH_NAME = rf"[{WORD}_.@%+-]{{0,99}}[{WORD}]"
FOLDER = r"(?:[\w.@%+-]{1,99}+/)"
PATH = (
    rf"(?<![{WORD}/.])(?:~|\.\.?)?/(?=[A-Za-z_.]){FOLDER}*+(?:\p{{Han}}+(?=\.[a-z]))?(?:{PATH_NAME})?"
    rf"|(?:{START}[A-Za-z]:|%\w+%|{START}\.\.?|\\)\\"
    r"(?:[\w.$()-]++(?: (?![A-Za-z]:)[\w.$()-]++){0,3}\\)*+"
    rf"(?:\p{{Han}}+(?=\.[a-z]))?(?:{PATH_NAME})?"
    rf"|(?<![{WORD}_./\\-])(?:[{WORD}_.-]++[/\\])++(?:[{WORD}_.-]*\.[A-Za-z][{WORD}]{{0,7}}{END}|(?!\S))"
)

# These take their values in order, so a translation must not swap them.
UNNUMBERED_FIELD = (
    r"%[-+#0]?[0-9]{0,3}(?:\.[0-9]{1,3})?l{0,2}[sdifuxXeEgGrcvq@]|\{(?::[^{}\s]*+)?\}"
)
FIELD = (
    r"%[A-Za-z_]{2,}+%|%%|%(?:\(\w+\)|[0-9]{1,2}\$)[-+#0-9.]*+l{0,2}[A-Za-z@]"
    rf"|(?<![0-9])(?:{UNNUMBERED_FIELD})"
    r"|\{\{[^{}\n]*+\}\}|[$%#]?\{[^{}\s]*+\}|\{ ?[!-z]++ ?\}|\$[A-Za-z_][A-Za-z0-9_]*+"
)
HANDLE = (
    rf"(?<![{WORD}@#])(?:[@#][{WORD}](?:[{WORD}_.-]{{0,98}}[{WORD}])?|@\p{{Han}}{{1,8}}(?!\S))"
    rf"|(?<![\w!?-])(?:!|--?)[a-z][{WORD}-]*+(?:=\S++)?"  # !play, --force, -v
)

EMOJI = (
    r"[#*0-9]\ufe0f?\u20e3"
    r"|[\p{Extended_Pictographic}\p{Regional_Indicator}]"
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}"
    r"\u200d\ufe0f\U000e0020-\U000e007f]*+"
)
SHORTCODE = r":(?:[a-z0-9_+-]{0,31}[a-z][a-z0-9_+-]{0,31}|(?<![0-9]:)[+-]?[0-9]{1,4}):"
EMOTICON = (
    r"¯\\{1,3}_\(ツ\)\\?_/¯"
    rf"|(?:>?[:;]['-]?(?:\)++|\(++)|{START}(?:>?[:;=]-?[DPpOo3/|*\]]|=[()]|[xX]D++|</?3++|D:)){END}"
    rf"|{START}(?:[-^>TQOo0x@;=][_.][-^<TQOo0x@;=]|\^\^|Q[Aw]Q|[uU]w[uU]|[oO]w[oO]|orz|\\o/){END}"
    # (╯°□°) and its kin: brackets around symbols, with no word or number inside.
    r"|\((?=[^()\n]{0,20}[^\x00-\x5d\x60-\x7f\p{Han}\p{Latin}])"
    r"(?:(?![A-Za-z]{2}|\p{Han}{2}|[0-9`])[^()\n]){2,20}\)"
)

EXTENSIONS = (
    "app bat bin c cfg com conf cn cpp cs css csv db dev dll doc docx edu env exe gg gif go gov gz "
    "h html ini io jar java jpeg jpg js json jsx lock log lua md mp3 mp4 net org pdf php png po py "
    "rar rb rs sh sql srt svg tar toml ts tsv tsx tv txt wav xls xlsx xml yaml yml zip"
).replace(" ", "|")
# Words that are names by their shape. A glossary may still give one a translation.
NAME = regex.compile(
    rf"(?<![{WORD}]|[{WORD}_][_.-])(?:"
    rf"[{WORD}_.-]{{0,99}}[{WORD}_]\.(?:{EXTENSIONS}){END}(?::[0-9]++)?"  # notes.txt, example.org
    rf"|\.(?<!\S\.)[a-z]{{2,}}+"  # .gitignore
    rf"|[A-Za-z][{WORD}_.]{{0,99}}+\(\)"  # print()
    r"|[vV]?[0-9]++(?:\.[0-9]++){2,}+(?::[0-9]++)?|[vV][0-9]++\.[0-9]++"  # 1.20.4, an IP address
    rf"|[{WORD}]++(?:_++[{WORD}]++)++"  # snake_case
    rf"|(?!Ma?c[A-Z])[A-Za-z]*?[a-z][A-Z][{WORD}]*+"  # camelCase
    rf"|[A-Za-z]{{3,}}+[0-9][{WORD}]*+"  # player123
    rf"|(?=[{WORD}]{{16}})(?=[A-Za-z]*+[0-9])[{WORD}]++"  # an id or a hash
    r"|[A-Za-z]{40,}+|[A-Z](?:\+\+|#)"
    r")"
)

# Whatever is neither language's letters, digits nor everyday punctuation: other scripts, symbols,
# arrows. The network was taught few of them, and would drop or change them.
SYMBOLS = (
    r"(?:[^\t\p{Zs}\p{Latin}\p{Han}0-9!-/:;=?-\[\]^{}~\p{Sc}"
    r"°·–—‘’“”…、。，！？：；（）～０-９％＋－＝＆／．〈-】\u0300-\u036f"
    rf"{MASK_RANGE}]|(?<=[-=])>)++"
)
