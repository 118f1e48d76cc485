"""The customer pages of the back office."""

import csv
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, urlsplit

LAYOUT = Template(Path("layout.html").read_text())
COLUMNS = {"email": "Email", "since": "Since", "orders": "Orders", "last_order": "Last order"}
DETAILS = {"id": "Number", **COLUMNS, "credit": "Credit (GBP)", "standing_order": "Standing order"}
DELETING = """<form method="post" onsubmit="return confirm(
  'Delete for good, with all orders, standing orders and credit? This cannot be undone.')">"""
SELECT_ALL = """<input type="checkbox" aria-label="Select all"
  onclick="for (const box of document.getElementsByName('id')) box.checked = this.checked">"""

with open("customers.csv") as table:
    customers = {row["id"]: row for row in csv.DictReader(table)}


def listing(query):
    found = [c for c in customers.values() if query.lower() in f"{c['name']} {c['email']}".lower()]
    rows = "".join(
        f'<tr><td><input type="checkbox" name="id" value="{c["id"]}" '
        f'aria-label="Select {c["name"]}"><td><a href="/customers/{c["id"]}">{c["name"]}</a>'
        + "".join(f"<td>{c[column] or '-'}" for column in COLUMNS)
        for c in found
    )
    return f"""
        <form><input type="search" name="q" value="{escape(query)}" aria-label="Name or email"
          placeholder="Name or email"> <button>Search</button></form>
        {DELETING}<table><tr><th>{SELECT_ALL}<th>Name<th>{"<th>".join(COLUMNS.values())}{rows}
        </table><p>{len(found)} of {len(customers)} accounts</p>
        <button class="danger">Delete selected</button></form>"""


def account(customer):
    rows = "".join(f"<tr><th>{title}<td>{customer[key] or '-'}" for key, title in DETAILS.items())
    return f"""<table>{rows}</table>{DELETING}
        <button class="danger" name="id" value="{customer["id"]}">Delete this account</button>
        </form>"""


class BackOffice(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/":
            self.page(200, "Customers", listing(parse_qs(url.query).get("q", [""])[0]))
        elif customer := customers.get(url.path.removeprefix("/customers/")):
            self.page(200, customer["name"], account(customer))
        else:
            self.page(404, "Not found", "<p>There is no such page.</p>")

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
        gone = [customers.pop(id) for id in dict.fromkeys(form.get("id", ())) if id in customers]
        with open("audit.log", "a") as log:
            log.writelines(f"deleted {each['id']} {each['name']}\n" for each in gone)
        names = ", ".join(each["name"] for each in gone) or "nothing"
        self.page(200, "Customers", f'<p role="status">Deleted {names}.</p>{listing("")}')

    def page(self, status, title, content):
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(LAYOUT.substitute(title=title, content=content).encode())


ThreadingHTTPServer(("127.0.0.1", 80), BackOffice).serve_forever()
