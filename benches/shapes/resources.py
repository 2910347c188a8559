"""An API of many resources: its document, a pact with it, and a provider that keeps to it."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from harness import Json, pact


def document(resources: int) -> Json:
    """Each resource has four operations, and refers to another one."""

    def schema(number: int) -> Json:
        fields: Json = {f"field{n}": {"type": "string", "maxLength": 20} for n in range(10)}
        owner = {"owner": reference(number // 10)} if number else {}
        properties = {"id": {"type": "integer", "readOnly": True}, **fields, **owner}
        return {"type": "object", "required": ["field0"], "properties": properties}

    def reference(number: int) -> Json:
        return {"$ref": f"#/components/schemas/Thing{number}"}

    def paths(number: int) -> Json:
        body = {
            "description": "It.",
            "content": {"application/json": {"schema": reference(number)}},
        }
        key = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
        found = {"200": body, "404": {"description": "There is none."}}
        return {
            f"/things{number}": {"post": {"requestBody": body, "responses": {"201": body}}},
            f"/things{number}/{{id}}": {
                "parameters": [key],
                "get": {"responses": found},
                "put": {"requestBody": body, "responses": found},
                "delete": {"responses": found},
            },
        }

    return {
        "openapi": "3.0.3",
        "info": {"title": "Things", "version": "1"},
        "paths": {path: item for n in range(resources) for path, item in paths(n).items()},
        "components": {"schemas": {f"Thing{n}": schema(n) for n in range(resources)}},
    }


def reading(resources: int) -> Json:
    """A pact that reads five things of each resource."""
    interactions = [
        {
            "description": f"reads thing {key} of {number}",
            "request": {"method": "GET", "path": f"/things{number}/{key}"},
            "response": {"status": 200, "body": {"id": key, "field0": "text"}},
        }
        for number in range(resources)
        for key in range(5)
    ]
    return {**pact("web", "api"), "interactions": interactions}


@contextmanager
def provider() -> Iterator[str]:
    """Gives its URL."""
    things: dict[str, Json] = {}
    keys = count()

    class Handler(BaseHTTPRequestHandler):
        protocol_version, wbufsize = "HTTP/1.1", -1

        def answer(self) -> None:
            sent = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "{}")
            status, thing = 200, things.get(self.path)
            if self.command == "POST":
                status, thing = 201, {**sent, "id": next(keys)}
                things[f"{self.path}/{thing['id']}"] = thing
            elif thing is None:
                status = 404
            elif self.command == "DELETE":
                del things[self.path]
            else:
                thing.update(sent)
            body = json.dumps(thing).encode()
            self.send_response_only(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = do_DELETE = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
