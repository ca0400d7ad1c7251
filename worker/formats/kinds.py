"""The formats, by the endings of their names."""

from collections.abc import Callable
from pathlib import PurePosixPath

from model.archives import Archive
from model.errors import FanyiError
from worker.formats.context import Context
from worker.formats.locales import android, json, lang, po, properties, resx, xliff, yaml
from worker.formats.prose import docx, html, markdown, txt
from worker.formats.subtitles import ass, srt
from worker.formats.syntax.xml_tree import Xml
from worker.formats.tables import csv, xlsx
from worker.queues.bulk.options import Options

XML_ROOTS = {"resources": android.edits, "root": resx.edits, "xliff": xliff.edits}


def rewrite_xml(text: str, context: Context) -> str:
    xml = Xml(text, context.name, context.options.max_nesting)
    if xml.root.name not in XML_ROOTS:
        raise FanyiError(
            "{name} is neither Android's XML, nor .NET's, nor XLIFF.", name=context.name
        )
    return xml.edited(XML_ROOTS[xml.root.name](xml, context))


TEXT_FORMATS: dict[str, Callable[[str, Context], str]] = {
    suffix: rewrite
    for suffixes, rewrite in [
        (".txt", txt.rewrite),
        (".md .markdown .mdx", markdown.rewrite),
        (".html .htm", html.rewrite),
        (".srt .vtt", srt.rewrite),
        (".ass .ssa", ass.rewrite),
        (".csv .tsv", csv.rewrite),
        (".json .jsonc .arb", json.rewrite),
        (".yml .yaml", yaml.rewrite),
        (".properties", properties.rewrite),
        (".lang", lang.rewrite),
        (".po .pot", po.rewrite),
        (".xml .resx .resw .xlf .xliff", rewrite_xml),
    ]
    for suffix in suffixes.split()
}
# Each gives the parts of its zip that it has changed.
OFFICE_FORMATS: dict[str, Callable[[Archive, Context], dict[str, str]]] = {
    ".docx": docx.rewrite,
    ".xlsx": xlsx.rewrite,
}
SUFFIXES = (*TEXT_FORMATS, *OFFICE_FORMATS)
MARKDOWN = (".md", ".markdown", ".mdx")


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check_options(name: str, options: Options) -> None:
    """An option that would do nothing to this file is a mistake."""
    suffix = suffix_of(name)
    if suffix not in SUFFIXES:
        raise FanyiError(
            "{name} is not a kind of file that Fanyi reads: {formats}.",
            name=name,
            formats=" ".join([*SUFFIXES, ".zip"]),
        )
    rewrite = TEXT_FORMATS.get(suffix)
    if options.columns and suffix not in (".csv", ".tsv", ".xlsx"):
        raise FanyiError("The column option is only for .csv, .tsv and .xlsx files.")
    if options.bilingual and rewrite not in (srt.rewrite, ass.rewrite):
        raise FanyiError("The bilingual option is only for .srt, .vtt and .ass files.")
    with_keys = (json.rewrite, yaml.rewrite, properties.rewrite, lang.rewrite, rewrite_xml)
    if (options.keys or options.skip_keys) and rewrite not in with_keys:
        raise FanyiError(
            "The key options are only for JSON, YAML, XML, .properties and .lang files."
        )
