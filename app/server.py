"""Puts the web application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from starlette.middleware.gzip import GZipMiddleware

from app.live.parts.notice import notice_of
from app.rooms import Rooms
from app.routes import assets, classes, files, lessons, pages, socket
from app.settings import Settings
from bpengine import InputError


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.rooms = rooms = Rooms()
        yield
        rooms.scheduler.close()

    app = FastAPI(title="Backflow", lifespan=lifespan, openapi_url=None)
    app.state.settings = settings
    app.add_exception_handler(InputError, _refuse)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    for module in (pages, assets, socket, classes, files, lessons):
        app.include_router(module.router)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, InputError)
    return Response(notice_of(error).model_dump_json(), 400, media_type="application/json")
