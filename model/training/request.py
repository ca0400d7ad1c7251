"""What a retrain is asked to do."""

import secrets
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from model.errors import FanyiError
from model.store.manifest import Architecture
from model.wording import translatable

MAX_EPOCHS = 1000
STORING = translatable("storing the model")  # the last status; after it, nothing can cancel
BUSY = translatable("A retrain is already running; wait for it, or cancel it.")


class RetrainRequest(BaseModel, frozen=True):
    name: str  # of the model to be
    architecture: Architecture
    epochs: int | None = Field(default=None, ge=1, le=MAX_EPOCHS)
    from_scratch: bool = False
    corpus_name: str | None = None  # None: Tatoeba's cmn.txt


def new_request(
    architecture: Architecture,
    epochs: int | None = None,
    from_scratch: bool = False,
    corpus_name: str | None = None,
) -> RetrainRequest:
    if epochs is not None and not 1 <= epochs <= MAX_EPOCHS:
        raise FanyiError("The number of epochs must be from 1 to {limit:,}.", limit=MAX_EPOCHS)
    return RetrainRequest(
        name=f"{architecture}-{datetime.now(UTC):%Y%m%d}-{secrets.token_hex(3)}",
        architecture=architecture,
        epochs=epochs,
        from_scratch=from_scratch,
        corpus_name=corpus_name,
    )
