"""What the trainer is asked to do."""

import secrets
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from model.errors import FanyiError
from model.language import Language
from model.store.manifest import Architecture
from model.wording import translatable

MAX_EPOCHS = 1000
STORING = translatable("storing the model")  # the last status; after it, nothing can cancel
BUSY = translatable("A retrain or an upgrade is already running; wait for it, or cancel it.")


class RetrainRequest(BaseModel, frozen=True):
    name: str  # of the model to be
    architecture: Architecture
    epochs: int | None = Field(default=None, ge=1, le=MAX_EPOCHS)
    from_scratch: bool = False
    corpus_name: str | None = None  # None: Tatoeba's cmn.txt
    into: Language | None = None  # retrain and promote for this language only
    is_upgrade: bool = False  # then it fetches Mozilla's models, and has no use for the above
    is_automatic: bool = False  # the trainer started it, and it gives way to an operator's


def new_request(
    architecture: Architecture,
    epochs: int | None = None,
    from_scratch: bool = False,
    corpus_name: str | None = None,
    into: Language | None = None,
) -> RetrainRequest:
    if epochs is not None and not 1 <= epochs <= MAX_EPOCHS:
        raise FanyiError("The number of epochs must be from 1 to {limit:,}.", limit=MAX_EPOCHS)
    if into is Language.ENGLISH and architecture is not Architecture.TRANSFORMER:
        raise FanyiError("The LSTMs translate only into Chinese.")
    return RetrainRequest(
        name=f"{architecture}-{datetime.now(UTC):%Y%m%d}-{secrets.token_hex(3)}",
        architecture=architecture,
        epochs=epochs,
        from_scratch=from_scratch,
        corpus_name=corpus_name,
        into=into,
    )


def upgrade_request(is_automatic: bool = False) -> RetrainRequest:
    return RetrainRequest(
        name=f"upgrade-{datetime.now(UTC):%Y%m%d}-{secrets.token_hex(3)}",
        architecture=Architecture.TRANSFORMER,
        is_upgrade=True,
        is_automatic=is_automatic,
    )
