"""From the footers of tables, which advise a programmer, to notes for a reader."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ._words import all_named

_ARGUMENT = re.compile(r" \(\w+=[^()]*\)| by sample_weight|, as an int cv does")
_ADVICE = re.compile(r"\w=|\b[Pp]ass\b|\b[Gg]ive (evaluate|from_)|^Use |\bev\.|Evaluation|\bcv\b")
_END_OF_SENTENCE = re.compile(r"(?<=\.) (?=[A-Z])")


def for_readers(note: str) -> str:
    """Without the sentences that say which argument to pass."""
    sentences = _END_OF_SENTENCE.split(_ARGUMENT.sub("", note))
    return " ".join(each for each in sentences if not _ADVICE.search(each))


def merged_notes(
    notes: Iterable[str], models: Sequence[str], labels: Mapping[str, str] | None = None
) -> list[str]:
    """Notes that say the same of several models, as in "a: words" and "b: words", become one."""
    subjects: dict[str, list[str]] = {}
    for note in notes:
        about = [model for model in models if note.startswith(f"{model}: ")][:1]
        words = for_readers(note.removeprefix(f"{about[0]}: ") if about else note)
        for name, label in (labels or {}).items():
            words = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", label.replace("\\", r"\\"), words)
        own = subjects.setdefault(words, [])
        own += [name for name in about if name not in own]
    subjects.pop("", None)
    return [f"{all_named(about)}: {words}" if about else words for words, about in subjects.items()]
