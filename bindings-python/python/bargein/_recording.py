"""How the adapters start an engine: a call matters more than its recording."""

from __future__ import annotations

import logging
from os import PathLike

from bargein import Engine, Error, Settings

logger = logging.getLogger("bargein")


def open_engine(
    settings: Settings, record: str | PathLike[str] | None, record_audio: bool
) -> Engine:
    try:
        return Engine(record=record, record_audio=record_audio, **settings)
    except Error as error:
        if error.code != "recording":
            raise
        logger.error("%s; it goes on unrecorded", error)
        return Engine(**settings)
