"""Downloads Mozilla's files, and accepts only the very bytes that are pinned here."""

from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from model.errors import FanyiError
from model.files import file_hash
from model.language import Language
from model.store.firefox.binary import FormatError
from model.store.firefox.conversion import unpack
from model.wording import Phrase, phrase, progress_bar

TIMEOUT_SECONDS = 30
BLOCK_BYTES = 2**18
PACKING_BYTES = 2**16  # a packed file is never this much larger than its content

INTO_CHINESE = "en-zh/llmaat_finetune10M_qe8_f2_ByQcSxGXQRqGi-UTxYE43g/exported"
INTO_ENGLISH = "zh-en/cjk_retrain_base-memory_cNY_yaJCStGwnTeXgW8A5w/exported"
# The vocabulary's hash is known for the copy beside this larger model.
ENGLISH_SIBLING = "zh-en/cjk_icu_base_LQeOIbF7Sbq3XA8lsRPotw/exported"
# Each file's path without `.gz`, and its size and SHA-256 when unpacked.
FILES = {
    Language.CHINESE: [
        (
            f"{INTO_CHINESE}/model.enzh.intgemm.alphas.bin",
            43_849_787,
            "4e5accc141373565ddc8fa1565bceaa8d0c3482a82cab8131c719ebcc6c2157c",
        ),
        (
            f"{INTO_CHINESE}/srcvocab.enzh.spm",
            806_952,
            "bd9b65504acc6d9726dd281f7defc2adb7c2c22d0688fe2f84697de25197c8c5",
        ),
        (
            f"{INTO_CHINESE}/trgvocab.enzh.spm",
            772_004,
            "aded6993c36e440284d11cec3f6b8aef9c0e43188a772d80be342a713adf223d",
        ),
    ],
    Language.ENGLISH: [
        (
            f"{INTO_ENGLISH}/model.zhen.intgemm.alphas.bin",
            43_977_787,
            "5cd149601802fc8a18124a1c1306144dbbedc058630c4ddb2d53aa76fa9c7c06",
        ),
        (
            f"{ENGLISH_SIBLING}/vocab.zhen.spm",
            1_359_697,
            "dff594318ab7d8b7b60b844ab98ebe6b932ae8045fab15235404c787715965b3",
        ),
    ],
}


def download_model(
    into: Language, url: str, folder: Path, report: Callable[[Phrase], None]
) -> None:
    """Leaves the unpacked files in `folder`, and goes on from whatever is there."""
    folder.mkdir(parents=True, exist_ok=True)
    for path, size, digest in FILES[into]:
        file, address = folder / Path(path).name, f"{url.rstrip('/')}/{path}.gz"
        if file.exists() and file_hash(file) == digest:
            continue
        packed = folder / f"partial-{file.name}.gz"
        try:
            fetch(address, packed, size + PACKING_BYTES, report)
        except (OSError, ValueError, HTTPException) as error:
            reason = getattr(error, "reason", error)
            raise FanyiError(
                "{url} can't be downloaded ({reason}).", url=address, reason=reason
            ) from None
        try:
            unpack(packed, file, size)
            is_right = file_hash(file) == digest
        except FormatError:
            is_right = False
        packed.unlink()
        if not is_right:
            file.unlink()
            raise FanyiError(
                "{url} is not the file that Fanyi expects, so it is not used.", url=address
            )


def fetch(address: str, packed: Path, limit: int, report: Callable[[Phrase], None]) -> None:
    """Appends to what an earlier try left, if the server can send just the rest."""
    have = packed.stat().st_size if packed.exists() else 0
    # Without the first header, Google's storage may unpack the file on its way.
    headers = {"Accept-Encoding": "gzip"} | ({"Range": f"bytes={have}-"} if have else {})
    try:
        response = urlopen(Request(address, headers=headers), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        if have and error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # it is all here
        raise
    have = have if response.status == HTTPStatus.PARTIAL_CONTENT else 0
    stated = have + int(response.headers.get("Content-Length", 0))
    with response, packed.open("ab" if have else "wb") as file:
        while have <= limit and (block := response.read1(BLOCK_BYTES)):
            have += file.write(block)
            file.flush()
            bar = progress_bar(have // 1024, max(stated, have) // 1024)
            report(phrase("downloading {name}: {bar} kB", name=address.rpartition("/")[2], bar=bar))
    if have < min(stated, limit):
        raise ConnectionError("the connection was cut")
