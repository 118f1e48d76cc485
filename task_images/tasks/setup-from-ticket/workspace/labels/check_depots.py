"""Validates the settings of every depot."""

import configparser
import re
import sys
from pathlib import Path

EXPECTED = {
    ("depot", "code"): r"[A-Z]{2}",
    ("depot", "template"): r"ambient|chilled",
    ("printer", "host"): r"[\w-]+\.depots\.tarnwick\.example",
    ("printer", "port"): r"\d+",
    ("printer", "label"): r"100x100|100x150",
    ("printer", "dpi"): r"203|300",
}

failed = False
for path in sorted(Path(__file__).parent.glob("depots/*.ini")):
    settings = configparser.ConfigParser()
    settings.read(path)
    wrong = [
        f"{section}.{key}"
        for (section, key), pattern in EXPECTED.items()
        if not re.fullmatch(pattern, settings.get(section, key, fallback=""))
    ]
    print(f"{path.name}: {'check ' + ', '.join(wrong) if wrong else 'ok'}")
    failed = failed or bool(wrong)
sys.exit(failed)
