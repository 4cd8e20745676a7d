"""A stand-in for the Hub on loopback, and users of it who run the real client in processes of their own."""

import base64
import hashlib
import io
import json
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from threading import Thread
from urllib.parse import unquote, urlsplit

OWNER = "ada"


@dataclass
class Repo:
    private: bool = False
    sdk: str | None = None
    files: dict = field(default_factory=dict)
    commits: int = 0

    @property
    def sha(self):
        return hashlib.sha1(b"".join(self.files.values())).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """A repository named `refused` may not be written to, and one named `dropped` loses its connection."""

    def log_message(self, *_):
        pass

    def reply(self, body, status=200, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        headers |= {"Content_Length": len(content), "Content_Type": "application/json"}
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def route(self):
        """The repository's key, such as `ada/x` or `spaces/ada/x`, and the rest of the path."""
        path = unquote(urlsplit(self.path).path)
        match = re.fullmatch(r"(?:/api/models|/api)?/((?:spaces/)?[^/]+/[^/]+)/?(.*)", path)
        return match.groups() if match else ("", "")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        key, action = self.route()
        if self.path == "/api/validate-yaml":
            self.reply({"errors": [], "warnings": []})
        elif self.path == "/api/repos/create":
            self.create(json.loads(body))
        elif action.startswith("preupload"):
            paths = [file["path"] for file in json.loads(body)["files"]]
            self.reply({"files": [{"path": path, "uploadMode": "regular", "shouldIgnore": False} for path in paths]})
        elif key.endswith("/refused"):
            self.reply({"error": "You have read access only"}, 403)
        elif not key.endswith("/dropped"):
            repo = self.server.repos[key]
            files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
            repo.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
            repo.commits += 1
            self.reply({"commitUrl": f"{self.server.url}/{key}/commit/{repo.sha}", "commitOid": repo.sha})

    def create(self, asked):
        key = f"{'spaces/' * (asked.get('type') == 'space')}{asked.get('organization') or OWNER}/{asked['name']}"
        status = 409 if key in self.server.repos else 200
        private = bool(asked.get("private")) or asked.get("visibility") == "private"
        self.server.repos.setdefault(key, Repo(private, asked.get("sdk")))
        self.reply({"url": f"{self.server.url}/{key}"}, status)

    def do_GET(self):
        key, action = self.route()
        repo = self.server.repos.get(key)
        if repo is None:
            self.reply({"error": "Repository not found"}, 404, X_Error_Code="RepoNotFound")
        elif not action or action.startswith("revision"):
            siblings = [{"rfilename": name} for name in repo.files]
            self.reply({"id": key, "sha": repo.sha, "private": repo.private, "siblings": siblings})
        elif re.fullmatch("tree/[^/]+", action):
            rows = [(name, len(data), hashlib.sha1(data).hexdigest()) for name, data in repo.files.items()]
            self.reply([{"type": "file", "path": name, "size": size, "oid": oid} for name, size, oid in rows])
        elif (content := repo.files.get(action.split("/", 2)[-1])) is not None:
            self.reply(content, X_Repo_Commit=repo.sha, ETag=f'"{hashlib.sha1(content).hexdigest()}"')
        else:
            self.reply({"error": "Entry not found"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=repo.sha)

    do_HEAD = do_GET


@contextmanager
def serve():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repos, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def _settle_in(url, home, has_paraform):
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGING"))]:
        del os.environ[name]
    os.environ.update(HF_ENDPOINT=url, HF_HOME=home, HF_TOKEN="hf_stand_in")
    os.environ.update(HF_HUB_DISABLE_XET="1", HF_HUB_DISABLE_TELEMETRY="1")
    os.chdir(home)
    if not has_paraform:
        sys.modules["paraform"] = None  # importing it now fails, and find_spec finds nothing
    from huggingface_hub import HfApi

    assert HfApi().endpoint == url


def _execute(code):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(out), redirect_stderr(err):
        try:
            exec(code, {})
        except SystemExit as stop:
            status = stop.code or 0
    return status, out.getvalue(), err.getvalue()


class User(ProcessPoolExecutor):
    """The client reads its endpoint once, on import, so each user is a new process."""

    def __init__(self, hub, home, has_paraform):
        super().__init__(1, get_context("spawn"), _settle_in, (hub.url, str(home), has_paraform))

    def python(self, code):
        """What `code` prints."""
        status, out, err = self.submit(_execute, code).result(timeout=300)
        assert status == 0, err
        return out

    def paraform(self, *arguments):
        """The command's status, output and errors."""
        code = f"from paraform_cli.main import main; main({list(map(str, arguments))!r})"
        return self.submit(_execute, code).result(timeout=300)
