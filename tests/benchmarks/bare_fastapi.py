"""The least that a FastAPI server can be."""

from fastapi import FastAPI

app = FastAPI()


@app.get("/health")
async def health():
    return {}
