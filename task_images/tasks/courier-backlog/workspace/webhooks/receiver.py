"""Passes Swiftfen's queued webhook events on to dispatch. Rejected events stay in the queue."""

import configparser
import hashlib
import hmac
import json
from pathlib import Path

HERE = Path(__file__).resolve().parent


def is_signed(event, phrase):
    body = json.dumps(event["body"], sort_keys=True).encode()
    expected = hmac.new(phrase.encode(), body, hashlib.sha256).hexdigest()
    return hmac.compare_digest(expected, event.get("signature", ""))


def main():
    config = configparser.ConfigParser(inline_comment_prefixes=("#", ";"))
    config.read(HERE / "receiver.ini")
    settings = config["swiftfen"]
    phrase = (HERE / settings["phrase_file"]).read_text().strip()
    for path in sorted(HERE.glob("queue/*.json")):
        event = json.loads(path.read_text())
        if not is_signed(event, phrase):
            print(f"{path.stem}: bad signature ({event['body']['type']} from {event['sender']})")
            if settings["signatures"] != "warn":
                continue
        path.rename(HERE / "accepted" / path.name)
        print(f"{path.stem}: passed to {HERE / 'accepted'}")


if __name__ == "__main__":
    main()
