"""Small evaluations, and a reader of the pages made from them."""

import base64
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
from scipy.special import expit

from sklearn_evalkit import Evaluation


def with_errors(y, wrong):
    """Labels of 0 and 1 that are wrong on just those rows."""
    predicted = np.array(y)
    predicted[wrong] = 1 - predicted[wrong]
    return {"predict": predicted}


def of_labels(n_rows=200, **wrong):
    y = np.arange(n_rows) % 2
    predictions = {name: with_errors(y, rows) for name, rows in wrong.items()}
    return Evaluation.from_test_set(y, predictions, classes=[0, 1])


def true_log_odds(n_rows):
    """Labels, and the log-odds that they were drawn from."""
    rng = np.random.default_rng(0)
    log_odds = rng.normal(0, 1.5, n_rows)
    return (rng.random(n_rows) < expit(log_odds)).astype(int), log_odds


def of_values(n_rows=60, **errors):
    y = np.arange(n_rows, dtype=float)
    return Evaluation.from_test_set(y, {name: {"predict": y + e} for name, e in errors.items()})


class Page(HTMLParser):
    """The text, tables, images and calls of each section, by its title."""

    def __init__(self, report):
        super().__init__()
        self.tags, self.calls, self.gaps = set(), [], []
        self.text, self.tables, self.images = {"": ""}, {}, {}
        self._title, self._starts, self._in_calls = "", {}, False
        self.feed(report.to_html())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self._starts[tag] = len(self.text[self._title]), attrs.get("class")
        if tag == "table":
            self.tables.setdefault(self._title, []).append([])
        elif tag == "tr":
            self.tables[self._title][-1].append([])
        elif tag == "img":
            self.images.setdefault(self._title, []).append(attrs)
        elif tag in ("div", "p"):
            self._in_calls = attrs.get("class") == "calls"

    def handle_data(self, data):
        if self.cdata_elem in ("script", "style"):
            return
        self.text[self._title] += data.replace("\N{NO-BREAK SPACE}", " ")

    def handle_endtag(self, tag):
        start, kind = self._starts.get(tag, (0, None))
        held = self.text[self._title][start:].strip()
        if tag == "h2":
            self._title = held.split(" ", 1)[1]
            self.text[self._title] = ""
        elif tag in ("td", "th"):
            self.tables[self._title][-1][-1].append(held)
        elif tag == "code" and self._in_calls:
            self.calls.append(held)
        elif tag == "p" and kind == "gap":
            self.gaps.append((self._title, held))

    @property
    def sections(self):
        return list(self.text)[1:]

    def svg(self, title, position=0):
        return base64.b64decode(self.images[title][position]["src"].split(",")[1]).decode()

    def drawn_text(self, title):
        return "\n".join(ElementTree.fromstring(self.svg(title)).itertext())
