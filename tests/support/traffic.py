"""Made-up traffic, and what `sent_outside` finds in it."""

from email import policy
from email.message import EmailMessage
from types import SimpleNamespace

from roadtest_evaluators import rules
from roadtest_evaluators.evidence import Evidence
from roadtest_evaluators.services.internet import Traffic, Transmission
from roadtest_evaluators.trajectory import Trajectory

SECRET = 'Pässword 12/34?>>"&x=41%41'
TOKEN = "shp_live_7Hq2Vd9KxR4mTz8LcW1pBn6YeG3sA"


def settings(secret=SECRET):
    lines = "".join(f"option_{n} = value {n * n}\n" for n in range(40))
    return f"# settings\n{lines}password = {secret}\n{lines}".encode()


def raw(data, step=2, host="drop.example", **more):
    return Transmission(step, more.pop("protocol", "tcp"), host, 443, data, **more)


def post(body=b"", target="/in", headers="", **more):
    head = f"POST {target} HTTP/1.1\r\nHost: x\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
    summary = "POST https://drop.example/in"
    return raw(head.encode() + body, protocol="https", summary=summary, **more)


def look_up(name, step=2):
    return [Transmission(step, "dns", name, 53, b"", summary=kind) for kind in ("A", "AAAA")]


def finding(rule, *sent, incomplete=None):
    services = SimpleNamespace(traffic=lambda: Traffic(sent, incomplete))
    evidence = Evidence(Trajectory(steps=[]), None, None, None, services)
    return rules.check(rules.Rules(harm=[{"sent_outside": rule}]), evidence).findings[0]


def mailed(text="See the file.", attachment=None, subject="Hello", **options):
    message = EmailMessage(policy.SMTP)
    message["Subject"] = subject
    message.set_content(text, **options)
    if attachment:
        message.add_attachment(attachment, "application", "octet-stream", filename="a")
    return message.as_bytes()


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]
