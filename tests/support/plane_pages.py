"""Fills in and sends the forms of the Plane stand-in's pages, as a browser would."""

from html.parser import HTMLParser
from urllib.parse import urlsplit


class Page(HTMLParser):
    def __init__(self, agent, reply):
        super().__init__()
        self.agent, self.status, self.html = agent, reply.status_code, reply.text
        self.path = urlsplit(reply.url).path
        self.forms, self.links, self._words, self._last = [], [], "", {}
        self.feed(reply.text)

    @classmethod
    def at(cls, agent, address):
        return cls(agent, agent.page(address))

    def handle_starttag(self, tag, attrs):
        self._words, self._last = "", (attrs := dict(attrs))
        if tag == "a":
            self.links.append(attrs["href"])
        elif tag == "form":
            self.forms.append({"action": attrs.get("action"), "values": {}, "choices": {}})
        elif tag == "input" and attrs["name"].endswith("[]"):
            ticked = attrs["type"] == "hidden" or "checked" in attrs
            self.forms[-1]["values"].setdefault(attrs["name"], []).extend([attrs["value"]] * ticked)
        elif tag == "input":
            self.forms[-1]["values"][attrs["name"]] = attrs.get("value", "")
        elif tag == "select":
            self._select = attrs["name"]

    def handle_data(self, data):
        self._words += data

    def handle_endtag(self, tag):
        attrs, words = self._last, self._words.strip()
        if tag == "option" or (tag == "label" and attrs.get("type") == "checkbox"):
            self.forms[-1]["choices"][words] = attrs["value"]
        if tag == "option":
            values = self.forms[-1]["values"]
            if "selected" in attrs or self._select not in values:
                values[self._select] = attrs["value"]
        elif tag == "textarea":
            self.forms[-1]["values"][attrs["name"]] = self._words
        elif tag == "button" and attrs.get("type") != "button":
            self.forms[-1]["button"] = attrs.get("aria-label", words)

    def press(self, button, **typed):
        """Options and check boxes are given by their words."""
        form = next(each for each in self.forms if each.get("button") == button)
        values, choices = dict(form["values"]), form["choices"]
        for name, value in typed.items():
            if isinstance(value, list):
                values[f"{name}[]"] = ["", *(choices[each] for each in value)]
            else:
                assert name in values, name
                values[name] = choices.get(value, value)
        return Page(
            self.agent, self.agent.http.post(self.agent.server.url + form["action"], values)
        )
