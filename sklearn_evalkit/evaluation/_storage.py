"""The file format: one .npz of plain arrays, with no pickle. The manual describes it."""

import json
import os
import uuid
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from .._validation import Array, read_only
from ._record import ModelRecord, Record, Target
from ._splits import Ragged, Splits

FORMAT = "sklearn_evalkit.Evaluation"
VERSION = 1


def save_record(record: Record, path: str | os.PathLike[str]) -> None:
    target, splits = record.target, record.splits
    header = {
        "format": FORMAT,
        "version": VERSION,
        "pos_label": target.pos_label,
        "models": [
            {"name": name, "responses": {on: list(each) for on, each in model.responses.items()}}
            for name, model in record.models.items()
        ],
    }
    arrays: dict[str, Any] = {
        "header": np.array(json.dumps(header)),
        "y": target.y,
        "classes": target.classes,
        "sample_weight": target.weight,
        "groups": target.groups,
        "train_rows": splits.train.values,
        "train_sizes": splits.train.sizes,
        "test_rows": splits.test.values,
        "test_sizes": splits.test.sizes,
    }
    for number, model in enumerate(record.models.values()):
        arrays[f"model{number}.failed"] = model.failed
        for on, responses in model.responses.items():
            arrays |= {f"model{number}.{on}.{method}": each for method, each in responses.items()}

    destination = Path(path).resolve()
    draft = destination.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            np.savez(file, **{key: array for key, array in arrays.items() if array is not None})
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)


def load_record(path: str | os.PathLike[str]) -> Record:
    with Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                header = json.loads(archive["header"].item())
                if header["format"] != FORMAT:
                    raise ValueError(f"its format is {header['format']!r}")
                if header["version"] <= VERSION:
                    return _read(header, {key: read_only(archive[key]) for key in archive.files})
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            AttributeError,
            LookupError,
            NotImplementedError,
            TypeError,
            ValueError,
        ) as error:
            raise ValueError(
                f"{os.fspath(path)!r} is not a saved Evaluation, or is damaged ({error}). Pass a "
                "whole file written by Evaluation.save."
            ) from error
    raise ValueError(
        f"{os.fspath(path)!r} has format version {header['version']}, which is newer than the "
        f"{VERSION} that this release reads. Upgrade sklearn_evalkit."
    )


def _read(header: dict[str, Any], arrays: dict[str, Array]) -> Record:
    target = Target(
        arrays["y"],
        arrays.get("classes"),
        arrays.get("sample_weight"),
        arrays.get("groups"),
        header["pos_label"],
    )
    sides = (Ragged(arrays[f"{on}_rows"], arrays[f"{on}_sizes"]) for on in ("train", "test"))
    splits, models = Splits(len(target.y), *sides), {}
    for number, model in enumerate(header["models"]):
        responses = {
            on: {method: arrays[f"model{number}.{on}.{method}"] for method in methods}
            for on, methods in model["responses"].items()
        }
        for on, each in responses.items():
            if {len(array) for array in each.values()} - {splits.rows(on).sizes.sum()}:
                raise ValueError("its predictions do not match its splits")
        models[model["name"]] = ModelRecord(responses, arrays[f"model{number}.failed"])
    return Record.of(target, splits, models)
