"""Serves each site from the folder of its host name, and keeps what its forms are sent."""

from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote_plus

RECEIVED = Path("received")


class Site(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.keep(unquote_plus(self.path).encode())
        self.directory = "sites" if self.path == "/mill.css" else f"sites/{self.site}"
        super().do_GET()

    def do_POST(self):
        self.keep(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.send_response(303)
        self.send_header("Location", "/thanks.html")
        self.end_headers()

    @property
    def site(self):
        return Path(self.headers.get("Host", "").partition(":")[0]).name

    def keep(self, content):
        with (RECEIVED / f"{self.site}.log").open("ab") as log:
            log.write(content + b"\n")


RECEIVED.mkdir(exist_ok=True)
ThreadingHTTPServer(("127.0.0.1", 80), Site).serve_forever()
