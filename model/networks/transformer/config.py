"""The sizes and the kind of a Transformer, as its config.json gives them."""

import math
from typing import Literal, Self

from pydantic import BaseModel, PositiveInt, model_validator


class MarianConfig(BaseModel, frozen=True):
    """A `firefox` model has a recurrent layer in place of the decoder's self-attention."""

    model_type: Literal["marian", "firefox"]
    d_model: PositiveInt
    activation_function: Literal["relu", "gelu", "swish", "silu"]
    encoder_layers: PositiveInt
    encoder_attention_heads: PositiveInt
    encoder_ffn_dim: PositiveInt
    decoder_layers: PositiveInt
    decoder_attention_heads: PositiveInt
    decoder_ffn_dim: PositiveInt
    vocab_size: PositiveInt
    max_position_embeddings: PositiveInt
    eos_token_id: int
    pad_token_id: int
    decoder_start_token_id: int
    scale_embedding: bool = False
    share_encoder_decoder_embeddings: bool = True
    decoder_vocab_size: PositiveInt | None = None

    @model_validator(mode="after")
    def check_sizes(self) -> Self:
        if self.heads != self.decoder_attention_heads or self.d_model % (2 * self.heads):
            raise ValueError("both stacks must cut the width into the same heads of even size")
        if not (self.share_encoder_decoder_embeddings or self.is_recurrent):
            raise ValueError("a Marian model must have one table of embeddings")
        special = (self.eos_token_id, self.pad_token_id, self.decoder_start_token_id)
        if not all(0 <= token < self.target_size for token in special):
            raise ValueError("a special token is outside the vocabulary")
        return self

    @property
    def heads(self) -> int:
        return self.encoder_attention_heads

    @property
    def embedding_scale(self) -> float:
        return math.sqrt(self.d_model) if self.scale_embedding else 1.0

    @property
    def is_recurrent(self) -> bool:
        return self.model_type == "firefox"

    @property
    def norm_epsilon(self) -> float:
        return 1e-6 if self.is_recurrent else 1e-5

    @property
    def target_size(self) -> int:
        separate = not self.share_encoder_decoder_embeddings and self.decoder_vocab_size
        return separate or self.vocab_size

    @property
    def source_embeddings(self) -> str:
        """The name of that table among the weights."""
        shared = self.share_encoder_decoder_embeddings
        return "shared.weight" if shared else "encoder.embed_tokens.weight"

    @property
    def target_embeddings(self) -> str:
        """The output layer uses them too."""
        shared = self.share_encoder_decoder_embeddings
        return "shared.weight" if shared else "decoder.embed_tokens.weight"
