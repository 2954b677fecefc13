"""What the HTTP server tells without a token: that it is up, and which tasks it has."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from chaingym.env.registry import summaries
from chaingym.results.record import VERSION


async def health(request: Request) -> Response:
    """Reply at once, however busy the episodes are."""
    return JSONResponse({"status": "ok", "version": VERSION})


def tasks(request: Request) -> Response:
    """Reply with a row for each task. This may load every task, so Starlette runs it in a thread."""
    return JSONResponse([task._asdict() for task in summaries(["all"])])


ROUTES = [Route("/health", health), Route("/tasks", tasks)]
