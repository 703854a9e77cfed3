"""The service's settings. Each is a flag of `notecoder serve` and a NOTECODER_* variable."""

from pathlib import Path

from pydantic import Field
from pydantic_settings import BaseSettings

from app.runtime.bundle import DEFAULT_MODELS
from app.runtime.graphs import Runtime


class Settings(BaseSettings, env_prefix="NOTECODER_", env_ignore_empty=True):
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    runtime: Runtime = Runtime.ONNX
    coding_model: Path = DEFAULT_MODELS / "coding"
    thought_model: Path = DEFAULT_MODELS / "thoughts"
