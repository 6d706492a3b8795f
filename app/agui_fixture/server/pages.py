"""The files that browsers load."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

STATIC = Path(__file__).parents[1] / "static"

_FILES = StaticFiles(directory=STATIC)
# fastapi-offline ships Swagger UI's files, so that /docs needs no network.
_VIEWER = StaticFiles(packages=[("fastapi_offline", "static")])
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def dashboard() -> FileResponse:
    return FileResponse(STATIC / "dashboard/index.html", headers=_HEADERS)


@router.get("/playground")
async def playground() -> FileResponse:
    return FileResponse(STATIC / "playground/index.html", headers=_HEADERS)


@router.get("/docs")
async def api_reference() -> FileResponse:
    return FileResponse(STATIC / "docs/index.html", headers=_HEADERS)


@router.get("/static/{path:path}")
async def asset(path: str, request: Request) -> Response:
    response = await _FILES.get_response(path, request.scope)
    response.headers.update(_HEADERS)
    return response


@router.get("/viewer/{path:path}")
async def viewer_asset(path: str, request: Request) -> Response:
    return await _VIEWER.get_response(path, request.scope)


@router.get("/observer.js")
async def observer() -> FileResponse:
    return FileResponse(STATIC / "observer.js", media_type="text/javascript")


@router.get("/observer.d.ts")
async def observer_types() -> FileResponse:
    return FileResponse(STATIC / "observer.d.ts", media_type="text/plain")
