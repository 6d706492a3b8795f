"""The files that browsers load."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

STATIC = Path(__file__).parents[1] / "static"

router = APIRouter(include_in_schema=False)


@router.get("/observer.js")
async def observer() -> FileResponse:
    return FileResponse(STATIC / "observer.js", media_type="text/javascript")


@router.get("/observer.d.ts")
async def observer_types() -> FileResponse:
    return FileResponse(STATIC / "observer.d.ts", media_type="text/plain")
