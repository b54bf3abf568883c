"""The file format: one .npz of plain arrays, with no pickle. The manual describes it."""

import json
from dataclasses import asdict, fields
from typing import IO, Any

import numpy as np

from ..._validation import Array, Column, Holds, read_only
from .._derived import without_padding
from .._design import Design, read_design
from .._parameters import from_json, plain, to_json
from .._record import ModelRecord, Record
from .._splits import Ragged, Splits
from .._target import ItemScore, Target

FORMAT = "sklearn_evalkit.Evaluation"
VERSION = 4

#: The fields of a ModelRecord that the header holds as they are. Format 1 has none of them.
FACTS = ("n_runs", "frozen", "refitted", "decision", "faults", "mixed_scores", "inner_leak")


def write_record(record: Record, file: IO[bytes]) -> None:
    target, splits, kept = record.target, record.splits, record.target.kept or {}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "pos_label": target.pos_label,
        "singled_out": target.singled_out,
        "scores": target.scores_for_json,
        "taken_out": target.taken_out,
        "time_name": target.time_name,
        "item_name": target.item_name,
        "kept": {name: column.is_scale for name, column in kept.items()},
        "design": {key: to_json(plain(value)) for key, value in asdict(record.design).items()},
        "models": [_describe(name, model) for name, model in record.models.items()],
    }
    arrays: dict[str, Any] = {
        "header": np.array(json.dumps(header, allow_nan=False)),
        "y": target.y,
        "classes": target.classes,
        "order": target.order,
        "sample_weight": target.weight,
        "groups": target.groups,
        "unlabelled": target.unlabelled,
        "ids": target.ids,
    }
    columns = {"time": target.time} | {f"kept{i}": each for i, each in enumerate(kept.values())}
    for key, column in columns.items():
        if column is not None:
            codes = column.codes.astype(np.min_scalar_type(-len(column.levels) - 1))
            arrays |= {f"{key}.levels": column.levels, f"{key}.codes": codes}
    if not splits.is_fitted:
        for on, rows in (("train", splits.train), ("test", splits.test)):
            arrays |= {f"{on}_rows": rows.values, f"{on}_sizes": rows.sizes}
    for number, model in enumerate(record.models.values()):
        arrays[f"model{number}.failed"] = model.failed[: model.n_entries]
        arrays[f"model{number}.fit_times"] = model.fit_times
        for on, responses in model.responses.items():
            for method, values in responses.items():
                arrays[_key(number, on, method, target.scores)] = values
    arrays = dict(_packed(key, array) for key, array in arrays.items() if array is not None)
    np.savez(file, **arrays)


def _packed(key: str, array: Array) -> tuple[str, Array]:
    """NumPy would pickle objects, and pad each text to the length of the longest."""
    if array.dtype != object:
        return key, array
    return f"{key}.json", np.frombuffer(json.dumps(array.tolist()).encode(), np.uint8)


def _unpacked(key: str, array: Array) -> tuple[str, Array]:
    if key.endswith(".json"):
        key, array = key.removesuffix(".json"), np.array(json.loads(array.tobytes()), dtype=object)
    return key, read_only(array)


def _key(number: int, on: str, method: str, scores: dict[str, ItemScore] | None) -> str:
    """A score's name is the user's text, and may not suit a zip file."""
    return f"model{number}.{on}.{list(scores).index(method) if scores else method}"


def _describe(name: str, model: ModelRecord) -> dict[str, Any]:
    return {
        "name": name,
        "responses": {on: list(each) for on, each in model.responses.items()},
        "best_params": to_json(model.best_params),
        "samples": to_json(model.samples),
        **{fact: plain(getattr(model, fact)) for fact in FACTS},
    }


def read_record(file: IO[bytes], name: str) -> Record:
    try:
        if file.read(2) != b"PK":  # zipfile would also find an archive inside a pickle
            raise ValueError("it is no zip file")
        with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            # NumPy would trust a damaged shape, and stop reading before the checksum.
            if archive.zip is None or archive.zip.testzip() is not None:
                raise ValueError("a checksum does not match")
            header = json.loads(archive["header"].item())
            if header["format"] != FORMAT:
                raise ValueError(f"its format is {header['format']!r}")
            if header["version"] <= VERSION:
                return _read(header, dict(_unpacked(key, archive[key]) for key in archive.files))
    except MemoryError:
        raise
    except Exception as error:  # zipfile and NumPy raise a dozen kinds on damaged bytes
        raise ValueError(
            f"{name} is not a saved Evaluation, or is damaged ({error}). Pass a whole file written "
            "by Evaluation.save."
        ) from error
    raise ValueError(
        f"{name} has format version {header['version']}, which is newer than the {VERSION} that "
        "this release reads. Upgrade sklearn_evalkit."
    )


def _read(header: dict[str, Any], arrays: dict[str, Array]) -> Record:
    target = _read_target(header, arrays)
    design = {key: from_json(value) for key, value in header.get("design", {}).items()}
    models = {
        model["name"]: _read_model(number, model, arrays, target)
        for number, model in enumerate(header["models"])
    }
    if design.get("kind") in ("fitted", "items"):
        record = without_padding(Record.of_runs(target, models))
    else:
        sides = (Ragged(arrays[f"{on}_rows"], arrays[f"{on}_sizes"]) for on in ("train", "test"))
        splits = Splits(len(target.y), *sides)
        # A release that knew less of a design than this one may have read it less well.
        is_whole = design.keys() == {field.name for field in fields(Design)}
        known = Design(**design) if is_whole else read_design(splits, target.groups, target.periods)
        record = Record(target, splits, models, known)
    for model in record.models.values():
        for on, each in model.responses.items():
            n_predictions = record.splits.rows(on).sizes[: model.n_runs].sum()
            if {len(array) for array in each.values()} - {n_predictions}:
                raise ValueError("its predictions do not match its splits")
    return record


def _read_target(header: dict[str, Any], arrays: dict[str, Array]) -> Target:
    def column(key: str, is_scale: bool) -> Column:
        levels, codes = arrays[f"{key}.levels"], arrays[f"{key}.codes"].astype(np.intp)
        scale = Holds.NUMBERS if levels.dtype.kind in "iuf" else Holds.TIMES
        return Column(levels, codes, scale if is_scale else Holds.CATEGORIES)

    kept = enumerate(header.get("kept", {}).items())
    scores = header.get("scores") or {}
    return Target(
        arrays["y"],
        arrays.get("classes"),
        arrays.get("sample_weight"),
        arrays.get("groups"),
        header["pos_label"],
        arrays.get("unlabelled"),
        time=column("time", True) if "time.codes" in arrays else None,
        ids=arrays.get("ids"),
        kept={name: column(f"kept{i}", is_scale) for i, (name, is_scale) in kept} or None,
        order=arrays.get("order"),
        singled_out=header.get("singled_out"),
        taken_out=tuple(header.get("taken_out", ())),
        time_name=header.get("time_name"),
        item_name=header.get("item_name"),
        scores={name: ItemScore.with_open_ends(*each) for name, each in scores.items()} or None,
    )


def _read_model(
    number: int, model: dict[str, Any], arrays: dict[str, Array], target: Target
) -> ModelRecord:
    responses = {
        on: {method: arrays[_key(number, on, method, target.scores)] for method in methods}
        for on, methods in model["responses"].items()
    }
    return ModelRecord(
        responses,
        arrays[f"model{number}.failed"],
        fit_times=arrays.get(f"model{number}.fit_times"),
        best_params=from_json(model.get("best_params")),
        samples=from_json(model.get("samples")),
        **{fact: model[fact] for fact in FACTS if fact in model},
    )
