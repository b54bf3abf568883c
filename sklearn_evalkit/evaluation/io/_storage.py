"""The file format: one .npz of plain arrays, with no pickle. The manual describes it."""

import json
import os
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from ..._files import replacing
from ..._validation import Array, read_only
from .._design import Design
from .._parameters import from_json, plain, to_json
from .._record import ModelRecord, Record, Target
from .._splits import Ragged, Splits

FORMAT = "sklearn_evalkit.Evaluation"
VERSION = 2

#: The fields of a ModelRecord that the header holds as they are. Format 1 has none of them.
_FACTS = ("n_runs", "frozen", "refitted", "decision", "faults", "mixed_scores")


def save_record(record: Record, path: str | os.PathLike[str]) -> None:
    target, splits = record.target, record.splits
    header = {
        "format": FORMAT,
        "version": VERSION,
        "pos_label": target.pos_label,
        "design": {key: to_json(plain(value)) for key, value in asdict(record.design).items()},
        "models": [_describe(name, model) for name, model in record.models.items()],
    }
    arrays: dict[str, Any] = {
        "header": np.array(json.dumps(header)),
        "y": target.y,
        "classes": target.classes,
        "sample_weight": target.weight,
        "groups": target.groups,
        "unlabelled": target.unlabelled,
        "train_rows": splits.train.values,
        "train_sizes": splits.train.sizes,
        "test_rows": splits.test.values,
        "test_sizes": splits.test.sizes,
    }
    for number, model in enumerate(record.models.values()):
        arrays[f"model{number}.failed"] = model.failed
        arrays[f"model{number}.fit_times"] = model.fit_times
        for on, responses in model.responses.items():
            arrays |= {f"model{number}.{on}.{method}": each for method, each in responses.items()}
    arrays = {key: array for key, array in arrays.items() if array is not None}
    with replacing(path) as file:
        np.savez(file, **arrays)


def _describe(name: str, model: ModelRecord) -> dict[str, Any]:
    return {
        "name": name,
        "responses": {on: list(each) for on, each in model.responses.items()},
        "best_params": to_json(model.best_params),
        **{fact: plain(getattr(model, fact)) for fact in _FACTS},
    }


def load_record(path: str | os.PathLike[str]) -> Record:
    with Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                # NumPy would trust a damaged shape, and stop reading before the checksum.
                if archive.zip is None or archive.zip.testzip() is not None:
                    raise ValueError("a checksum does not match")
                header = json.loads(archive["header"].item())
                if header["format"] != FORMAT:
                    raise ValueError(f"its format is {header['format']!r}")
                if header["version"] <= VERSION:
                    return _read(header, {key: read_only(archive[key]) for key in archive.files})
        except MemoryError:
            raise
        except Exception as error:  # zipfile and NumPy raise a dozen kinds on damaged bytes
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
        arrays.get("unlabelled"),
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
        models[model["name"]] = ModelRecord(
            responses,
            arrays[f"model{number}.failed"],
            fit_times=arrays.get(f"model{number}.fit_times"),
            best_params=from_json(model.get("best_params")),
            **{fact: model[fact] for fact in _FACTS if fact in model},
        )
    design = {key: from_json(value) for key, value in header.get("design", {}).items()}
    # A release that knew less of a design than this one may have read it less well.
    if design.keys() != {field.name for field in fields(Design)}:
        return Record.of(target, splits, models)
    return Record(target, splits, models, Design(**design))
