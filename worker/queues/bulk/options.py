"""How a file is to be read and translated."""

from pydantic import BaseModel

from model.language import Target


class Options(BaseModel, frozen=True):
    to: Target | None = None  # None: the language that the file is not in
    script: Target = Target.SIMPLIFIED  # of the Chinese, unless `to` or the file itself says
    column: str | None = None
    bilingual: bool = False
    encoding: str = "UTF-8"
    # The limits are those of whoever queued the job, since workers may have other settings.
    max_nesting: int = 64
    max_segments: int = 200_000
