"""Settings, from BACKFLOW_* environment variables."""

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BACKFLOW_")

    host: str = "127.0.0.1"
    port: int = 8000
