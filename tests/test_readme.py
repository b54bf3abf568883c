"""What the README says is true: its example, its links and its figures."""

import csv
import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.rst").read_text(encoding="utf-8")


def table(name):
    with (ROOT / "doc" / "results" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def row(name, **cells):
    (found,) = [each for each in table(name) if cells.items() <= each.items()]
    return found


def percent(value, digits=0):
    return f"{float(value):.{digits}%}"


def claims():
    twins = row("validity_by_design", Design="all")
    return [
        f"over {twins['Cells']} settings",
        f"a false winner in {percent(twins['Mean false positives'], 1)} of runs",
        f"and at worst in {percent(twins['Worst: ours'], 1)}",
        f"the plain paired t-test reaches {percent(twins['Plain paired t'])}",
        f"hold the truth in at least {percent(twins['Worst coverage'])}",
        f"{row('speed_peers', Against='cross_validate')['Ratio']} than ``cross_validate``",
        f"takes {row('speed_searching', Search='RaceSearchCV')['Times fewer fits']} times fewer",
    ]


def test_headline_figures_are_those_of_the_tables():
    assert [claim for claim in claims() if claim not in " ".join(README.split())] == []


def test_the_example_runs_as_it_is_pasted_and_prints_its_comments(tmp_path, monkeypatch, capsys):
    code = textwrap.dedent(README.partition(".. code:: python")[2].partition("Install, run")[0])
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code) != []
    assert "is better than" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_its_links_lead_somewhere():
    links = re.findall(r"<(doc/.*?)>`_", README)
    assert [link for link in links if not (ROOT / link).exists()] == [] != links
