import re

import pytest

from roadtest import InputError
from roadtest.models import Config
from support import folders

ALIAS = '# mine\n[models.local]\nmodel = "openai/qwen"\n'


def loaded(text):
    folders.write(".", {"roadtest.toml": text})
    return Config.load()


@pytest.mark.parametrize(
    "saved", [ALIAS.encode("utf-8-sig"), ALIAS.replace("\n", "\r\n").encode("utf-16")]
)
def test_a_file_as_people_save_it_gives_the_same_settings(saved):
    assert loaded(saved) == loaded(ALIAS) != Config()


def test_the_base_url_goes_to_every_model_without_its_own():
    config = loaded(f'{ALIAS}[models.own]\nmodel = "x"\nbase_url = "http://own.example/v1"\n')
    urls = [
        config.model(name, "http://given.example").base_url for name in ("local", "own", "gpt-4o")
    ]
    assert urls == ["http://given.example", "http://own.example/v1", "http://given.example"]


def test_the_file_is_found_by_variable_then_here_then_at_home(home, monkeypatch):
    def runtime(folder):
        folders.write(folder, {"roadtest.toml": f'[sandbox]\nruntime = "{folder}"'})
        return Config.load().runtime

    assert [runtime(home), runtime(".")] == [str(home), "."]
    monkeypatch.setenv("ROADTEST_CONFIG", "named/roadtest.toml")
    with pytest.raises(InputError, match=r"named/roadtest\.toml: cannot be read"):
        Config.load()
    assert runtime("named") == "named"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("base_url = http://x", r"is not valid TOML.*line 4"),
        (
            'baseurl = "http://x"',
            r":4: unknown key `models.local.baseurl`. Did you mean `base_url`",
        ),
        ('base_url = "localhost:8000"', r":4: .*must be an address such as"),
        ('base_url = "http://me:SECRET@x"', r":4: .*must not hold a password"),
        ('api_key = "SECRET"', r":4: .*Did you mean `api_key_env`"),
        ('api_key_env = "sk-SECRET"', r":4: .*not the key itself"),
        ('parameters = {api_key = "SECRET"}', r":4: .*would be stored with the job"),
        ("parameters = {drop_params = true}", r":4: .*is set by Roadtest"),
        ("input_price = 1", r":2: .*give both"),
        ("concurrency = 0", r":4: `models.local.concurrency`: should be greater"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_never_shows_a_key(more, message):
    with pytest.raises(InputError) as raised:
        loaded(ALIAS + more)
    assert re.search(f"^roadtest.toml.*{message}", str(raised.value)), raised.value
    assert "SECRET" not in str(raised.value)
