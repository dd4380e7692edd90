"""Puts the web application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from app.rooms import Rooms
from app.routes import assets, pages, socket
from app.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.rooms = rooms = Rooms()
        yield
        rooms.scheduler.close()

    app = FastAPI(title="Backflow", lifespan=lifespan, openapi_url=None)
    app.state.settings = settings
    app.add_middleware(GZipMiddleware, compresslevel=5)
    for module in (pages, assets, socket):
        app.include_router(module.router)
    return app
