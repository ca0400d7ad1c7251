"""Settings, from the environment or a .env file in the current folder."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from redis import ConnectionPool

from model.errors import FanyiError
from model.networks.checkpoint import BUNDLED
from model.store.store import ModelStore
from model.training import tatoeba
from worker.cpu_limit import default_threads

MODELS_URL = (
    "https://storage.googleapis.com/moz-fx-translations-data--303e-prod-translations-data/models"
)


class SetupError(FanyiError):
    """Something only the operator can mend, so that starting again would not help."""

    exit_code = 78  # EX_CONFIG


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = None
    redis_url: str | None = Field(default=None, repr=False)
    fanyi_home: Path = Field(default_factory=lambda: user_data_path("fanyi"))
    fanyi_model: Path = BUNDLED
    fanyi_threads: PositiveInt = Field(default_factory=default_threads)
    fanyi_cached_sentences: int = Field(default=10_000, ge=0)
    fanyi_corpus_url: str = tatoeba.URL
    fanyi_download_models: bool = True
    fanyi_models_url: str = MODELS_URL
    fanyi_queue_limit: PositiveInt = 500
    fanyi_read_messages: bool = False
    fanyi_user_per_minute: PositiveInt = 30
    fanyi_server_per_minute: PositiveInt = 300
    fanyi_file_mib: int = Field(default=10, ge=1, le=100)
    fanyi_file_segments: PositiveInt = 200_000
    fanyi_file_nesting: int = Field(default=64, ge=1, le=200)  # the parsers recurse
    fanyi_jobs_per_user: PositiveInt = 5
    fanyi_job_storage_mib: PositiveInt = 512
    fanyi_job_days: float = Field(default=7, gt=0, le=3650)

    @property
    def store(self) -> ModelStore:
        return ModelStore(self.fanyi_home, self.fanyi_model)

    @field_validator("redis_url")
    @classmethod
    def check_url(cls, url: str | None) -> str | None:
        try:
            if url:
                ConnectionPool.from_url(url)
        except ValueError:  # its message can quote a part of the password
            raise ValueError("it must look like redis://host:6379/0") from None
        return url

    @field_validator("fanyi_home", "fanyi_model")
    @classmethod
    def make_absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise SetupError(f"{str(first['loc'][0]).upper()} is not valid: {reason}.") from None
    except UnicodeDecodeError:
        raise SetupError("The .env file is not UTF-8; save it as UTF-8.") from None
