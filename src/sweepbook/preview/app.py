"""The preview's web application: the site from memory, with the reloading script added to each page."""

import json
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path
from urllib.parse import quote

import jinja2
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from sweepbook.preview.session import Session

EVENTS = "/.sweepbook/events"
HOSTS = ["127.0.0.1", "localhost"]
"""Any other name is a foreign site that has pointed itself at this machine to read the draft."""

_FRESH = {"Cache-Control": "no-store"}
_LASTING = {"Cache-Control": "max-age=31536000, immutable"}


def application(session: Session) -> Starlette:
    env = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)

    def page(content: bytes | Path, id: int | None = None, status: int = 200) -> Response:
        html = content if isinstance(content, bytes) else content.read_bytes()
        overlay = env.get_template("overlay.html")
        added = overlay.render(version=session.version, events=EVENTS, page=id).encode()
        before, end, after = html.rpartition(b"</body>")
        return HTMLResponse(before + added + end + after if end else html + added, status, _FRESH)

    def redirect(path: str, request: Request) -> Response:
        return RedirectResponse(f"/{quote(path)}?{request.url.query}".removesuffix("?"))

    async def events(request: Request) -> Response:
        async def stream() -> AsyncIterator[str]:
            async for status in session.statuses():
                yield f"retry: 500\ndata: {json.dumps(status)}\n\n"

        return StreamingResponse(stream(), media_type="text/event-stream", headers=_FRESH)

    async def file(request: Request) -> Response:
        path, files = request.path_params["path"], session.files
        if not files:
            return page(env.get_template("waiting.html").render().encode())
        if f"{path}/index.html" in files:
            return redirect(f"{path}/", request)
        names = path, f"{path}index.html", f"{path}.html"
        name = next((n for n in names if n in files), "")
        id = next((id for id in map(session.page_ids.of, names) if id is not None), None)
        content = files.get(name)
        if content is None or (isinstance(content, Path) and not content.is_file()):
            if id in session.page_ids.urls:
                return redirect(session.page_ids.urls[id], request)
            return page(files["404.html"], id, 404)
        if name.endswith(".html"):
            return page(content, id)
        if isinstance(content, Path):
            return FileResponse(content, headers=_FRESH)
        headers = _LASTING if name in session.request.held else _FRESH
        return Response(content, headers=headers, media_type=mimetypes.guess_type(name)[0])

    return Starlette(
        routes=[Route(EVENTS, events), Route("/{path:path}", file)],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=HOSTS)],
    )
