"""A webhook and a heartbeat address of the tests' own."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"


class Hooks(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        url = f"http://127.0.0.1:{self.server_port}"
        self.variables = {
            "ROADTEST_WEBHOOK_URL": f"{url}/hook/private-path",
            "ROADTEST_WEBHOOK_SECRET": SECRET,
            "ROADTEST_HEARTBEAT_URL": f"{url}/alive",
        }
        self.alerts, self.ids, self.pings, self.refusals = [], [], 0, 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def events(self):
        return [alert["event"] for alert in self.alerts]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hooks, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        alert = Webhook(SECRET).verify(body, dict(self.headers))
        hooks.ids.append(self.headers["webhook-id"])
        refused, hooks.refusals = hooks.refusals > 0, hooks.refusals - 1
        hooks.alerts += [] if refused else [alert]
        self.send_response(500 if refused else 200)
        self.end_headers()

    def do_GET(self):
        self.server.pings += 1
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass
