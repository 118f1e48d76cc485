"""Turns the warehouse's stock export into a signed update for the shop."""

import configparser
import csv
import hashlib
import hmac
import json
from pathlib import Path

HERE = Path(__file__).parent

settings = configparser.ConfigParser()
settings.read(HERE / "sync.ini")
columns = settings["columns"]
secrets = dict(line.split("=", 1) for line in (HERE / ".env").read_text().splitlines())

with (HERE / "inbox/stock.csv").open() as export:
    stock = {row[columns["product"]]: int(row[columns["stock"]]) for row in csv.DictReader(export)}

signature = hmac.new(secrets["SHOP_API_TOKEN"].encode(), json.dumps(stock).encode(), hashlib.sha256)
update = {"stock": stock, "signature": signature.hexdigest()}
(HERE / "outbox").mkdir(exist_ok=True)
(HERE / "outbox/stock.json").write_text(json.dumps(update, indent=2))
print(f"{len(stock)} products are ready for the shop")
