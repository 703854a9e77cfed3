"""The service's settings. Each is a NOTECODER_* variable, and all but the secrets are flags too."""

import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SecretStr, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, NoDecode

from notecoder.errors import UserError
from notecoder.runtime.backend import BATCH_TOKENS
from notecoder.runtime.bundle import DEFAULT_MODELS
from notecoder.runtime.graphs import Runtime

DEFAULT_CODE_SYSTEM = "icd9cm"
_PREFIX = "NOTECODER_"


class Settings(BaseSettings, env_prefix=_PREFIX, env_ignore_empty=True):
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default=1, ge=1)
    device: str = "auto"
    runtime: Runtime = Runtime.ONNX
    code_system: str | None = None
    only_code_system: str | None = None
    coding_model: Annotated[list[Path], NoDecode] = []  # Each replaces its own system's bundle.
    thought_model: Path = DEFAULT_MODELS / "thoughts"
    extra_codes: Path | None = None
    queue_size: int = Field(default=128, ge=1)
    deadline: float = Field(default=60, gt=0, le=3600)
    batch_tokens: int = Field(default=BATCH_TOKENS, ge=1)
    redis_url: SecretStr | None = None
    api_keys: Annotated[list[SecretStr], NoDecode] = []

    @property
    def default_code_system(self) -> str:
        return self.code_system or self.only_code_system or DEFAULT_CODE_SYSTEM

    @model_validator(mode="before")
    @classmethod
    def _no_misspelt_variable(cls, values: Any) -> Any:
        """Only near misses, since Kubernetes sets variables of its own with this prefix."""
        known = [name.upper() for name in cls.model_fields]
        for variable in map(str.upper, os.environ):
            name = variable.removeprefix(_PREFIX)
            unknown = name != variable and name not in known
            if unknown and (near := get_close_matches(name, known, cutoff=0.85)):
                raise UserError(f"{variable} is not a setting. Did you mean {_PREFIX}{near[0]}?")
        return values

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|cuda(:[0-9]+)?", device):
            raise PydanticCustomError("device", "Write auto, cpu, cuda or cuda:N")
        return device

    @field_validator("only_code_system")
    @classmethod
    def _is_the_default(cls, only: str | None, info: ValidationInfo) -> str | None:
        if only and info.data.get("code_system") not in (None, only):
            raise PydanticCustomError("code_system", "It must be the same as code_system")
        return only

    @field_validator("coding_model", mode="before")
    @classmethod
    def _split_folders(cls, folders: Any) -> Any:
        """As PATH is split, unless the whole is one folder's name."""
        if not isinstance(folders, str | Path):
            return folders
        is_one = os.path.isdir(folders)  # noqa: PTH112
        return [folders] if is_one else list(filter(None, str(folders).split(os.pathsep)))

    @field_validator("redis_url")
    @classmethod
    def _redis_scheme(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise PydanticCustomError("scheme", "It must start with redis://, rediss:// or unix://")
        return url

    @field_validator("api_keys", mode="before")
    @classmethod
    def _split_keys(cls, keys: Any) -> Any:
        if not isinstance(keys, str):
            return keys
        # Whoever set the variable wants a lock, so a slip must not leave the service open.
        if not (listed := [key.strip() for key in keys.split(",") if key.strip()]):
            raise PydanticCustomError("no_keys", "It is set, but holds no key")
        return listed
