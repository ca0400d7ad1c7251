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
ESCAPE = r"\\[!-/:-@\[-`{-~]"
# As people type it who have no ' at hand. A backtick here opens no code.
APOSTROPHE = r"(?<=\p{Latin})[´`ʼ′‘＇](?=(?i:[tsmd]|ll|re|ve|all|clock)(?![\w`]))"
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
    rf"(?<![{WORD}/.])(?:~|\.\.?)?/(?=[A-Za-z_.]){FOLDER}*+(?:\p{{Han}}+(?=\.[a-z]))?"
    rf"(?:{PATH_NAME})?"
    rf"|(?:{START}[A-Za-z]:|%\w+%|{START}\.\.?|\\)\\"
    r"(?:[\w.$()-]++(?: (?![A-Za-z]:)[\w.$()-]++){0,3}\\)*+"
    rf"(?:\p{{Han}}+(?=\.[a-z]))?(?:{PATH_NAME})?"
    rf"|(?<![{WORD}_./\\-])(?!w/ )(?:[{WORD}_.-]++[/\\])++"
    rf"(?:[{WORD}_.-]*\.[A-Za-z][{WORD}]{{0,7}}{END}|(?!\S))"
)

PRINTF_OPTIONS = r"[-+#0'_^]{0,3}(?:[0-9]{1,3}|\*)?(?:\.(?:[0-9]{1,3}|\*))?"
# These take their values in order, so a translation must not swap them. It covers strftime too.
UNNUMBERED_FIELD = rf"%{PRINTF_OPTIONS}(?:I64|[LEO])?[A-Za-z@][a-z]*+|\{{(?::[^{{}}\s]*+)?\}}"
FIELD = (
    rf"%[A-Za-z_]{{2,}}+%|%%|%(?:\(\w+\)|<\w+>|[0-9]{{1,2}}\$){PRINTF_OPTIONS}[A-Za-z@][a-z]*+"
    rf"|(?<![0-9])(?:%L[0-9]{{1,2}}|{UNNUMBERED_FIELD}|%[0-9]{{1,2}})"
    r"|\{\{[^{}\n]*+\}\}|\{[%#][^{}\n]*+(?<=[%#])\}|<[%?][^<>\n]*+(?<=[%?])>|[$#]\{[^{}\n]*+\}"
    r"|%?\{[^{}\s]*+\}|\{ ?[!-z]++ ?\}|\$[A-Za-z_][A-Za-z0-9_]*+"
)
HANDLE = (
    rf"(?<![{WORD}@#])(?:#(?=[\w-]{{0,15}}\p{{Han}})[\w-]{{1,16}}+(?![\w#])"
    rf"|[@#][{WORD}](?:[{WORD}_.-]{{0,98}}[{WORD}])?|@\p{{Han}}{{1,8}}(?!\S))"
    rf"|(?<![\w!?-])(?:!|--?)[a-z][{WORD}-]*+(?:=\S++)?"  # !play, --force, -v
)

# Games' codes: Minecraft's and its plugins', Paradox's, Patchouli's, RPG Maker's, Stardew Valley's.
RESET_CODE = r"[§&][rR]|§!|\$\((?:/\w*+)?\)|\\[Cc]\[0\]"
COLOUR_CODE = r"[§&]#[0-9A-Fa-f]{6}|§[0-9A-Za-z]|&[0-9a-fk-orA-FK-OR]|\\[Cc]\[[0-9]++\]"
BREAK_CODE = r"\\[nNtrh](?!\[)|\$\((?:br2?|li[0-9]?|p)\)|#\$[a-z]#|(?<=[.!?…])\$[a-z](?!\w)"
VALUE_CODE = r"\\[A-Za-z]{1,3}\[[^\[\]\s]{0,30}\]|\$\([^()\s]{1,200}\)"
GAME_CODE = rf"{RESET_CODE}|{COLOUR_CODE}|{BREAK_CODE}|{VALUE_CODE}"

EMOJI = (
    r"[#*0-9]\ufe0f?\u20e3"
    r"|[\p{Extended_Pictographic}\p{Regional_Indicator}]"
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}"
    r"\u200d\ufe0f\U000e0020-\U000e007f]*+"
)
SHORTCODE = (
    rf"(?!(?<=[{WORD}]:?):[a-z0-9_+-]{{1,64}}::?[{WORD}])"  # not in group:name:version
    r":(?:[a-z0-9_+-]{0,31}[a-z][a-z0-9_+-]{0,31}|(?<![0-9]:)[+-]?[0-9]{1,4}):"
)
EMOTICON = (
    r"¯\\{1,3}_\(ツ\)\\?_/¯"
    rf"|(?:>?[:;]['-]?(?:\)++|\(++)|{START}(?:>?[:;=]-?[DPpOo3/|*\]]|=[()]|[xX]D++|</?3++|D:)){END}"
    rf"|{START}(?:[-^>TQOo0x@;=][_.][-^<TQOo0x@;=]|\^\^|Q[Aw]Q|[uU]w[uU]|[oO]w[oO]|orz|\\o/){END}"
    # (╯°□°) and its kin: brackets around symbols, with no word or number inside.
    rf"|(?:[\\/<]|{START}[a-z])?\("
    rf"(?=[^()\n]{{0,20}}[^\x00-\x3a\x3f-\x5d\x60-\x7f\p{{Han}}\p{{Latin}}])"
    rf"(?:(?![A-Za-z]{{2}}|\p{{Han}}{{2}}|[0-9]|`[^`()]*+`)[^()\n]){{2,20}}\)(?:[\\/>]|[a-z]{END})?"
)

ARGUMENT = r"[!-'*+\--~]{1,60}+"
CALL = regex.compile(  # max(a, b): the one token that may hold a space
    rf"(?<![{WORD}_.])[A-Za-z_][{WORD}_.]{{0,99}}+\({ARGUMENT}(?:, {ARGUMENT}){{1,9}}\)"
)
# Words that are names by their shape. A glossary may still give one a translation.
NAME = regex.compile(
    rf"(?<![{WORD}]|[{WORD}_][_.-])(?:"
    rf"[{WORD}]++(?:_++[{WORD}]++)++"  # snake_case
    rf"|(?!Ma?c[A-Z])[A-Za-z]*?[a-z][A-Z][{WORD}]*+"  # camelCase
    rf"|[A-Za-z]{{3,}}+[0-9][{WORD}]*+"  # player123
    rf"|(?=[{WORD}]{{16}})(?=[A-Za-z]*+[0-9])[{WORD}]++"  # an id or a hash
    r"|[A-Za-z]{40,}+"
    r")"
)
# The marks in these are no Markdown: __init__.py, x*y*z, *.txt, args[0], List<String>, my\_name.
UNMARKED = (
    rf"(?<![{WORD}_.*-])(?:[{WORD}_.-]{{0,99}}[{WORD}_]\.[A-Za-z][{WORD}]*+"
    rf"|[{WORD}]++(?:\*[{WORD}]++){{2,}}+|[0-9]++\*[0-9]++|\*\.[a-z]++"
    rf"|[{WORD}_.]{{0,99}}[{WORD}](?:\[(?![/^])[!-Z_-~]{{0,40}}+\])++(?!\()"
    rf"|[A-Z][{WORD}]++<[A-Z](?:[a-z][{WORD},<]*+)?>++)"
    rf"|(?<=[!-~]){ESCAPE}(?<!\\[*\[(~|])(?=[{WORD}\\])"
)

# Whatever is neither language's letters, digits nor everyday punctuation: other scripts, symbols,
# arrows. The network was taught few of them, and would drop or change them.
SYMBOLS = (
    r"(?:[^\t\p{Zs}\p{Latin}\p{Han}0-9!-/:;=?-\[\]^{}~\p{Sc}"
    r"°·–—‘’“”…、。，！？：；（）～０-９％＋－＝＆／．〈-】\u0300-\u036f"
    rf"{MASK_RANGE}]|(?<=[-=])>)++"
)
