"""Which of ``params`` each model's ``fit`` gets, and which are the groups and the weights."""

from collections.abc import Mapping
from typing import Any

from sklearn import get_config
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, get_routing_for_object

from ._parts import splits_in_time


def route(
    params: Mapping[str, Any], models: dict[str, Any], cv: Any, about_rows: dict[str, Any]
) -> tuple[dict[str, dict[str, Any]], Any, Any]:
    """Under scikit-learn's metadata routing the requests decide, as in ``cross_validate``."""
    groups, sample_weight = about_rows["groups"], about_rows["sample_weight"]
    is_by_model = all(key in models and isinstance(each, Mapping) for key, each in params.items())
    offers = {name: dict(params.get(name, {}) if is_by_model else params) for name in models}
    if not get_config()["enable_metadata_routing"]:
        return offers, groups, sample_weight
    of_splitter = get_routing_for_object(cv).split.requests if hasattr(cv, "split") else {}
    alias = of_splitter.get("groups")
    of_groups = alias if isinstance(alias, str) else "groups"
    groups = params.get(of_groups) if groups is None else groups
    by_model, unwanted = {}, {key for offer in offers.values() for key in offer} - {of_groups}
    for name, model in models.items():
        offer, requests = offers[name], get_routing_for_object(model)
        is_in_time = about_rows["time"] is not None and splits_in_time(model)
        own = about_rows["time"] if is_in_time else groups
        if own is not None and requests.consumes("fit", [of_groups]):
            offer.setdefault(of_groups, own)
        if about_rows["time"] is not None and requests.consumes("fit", ["time"]):
            offer.setdefault("time", about_rows["time"])
        unwanted -= requests.consumes("fit", offer)
        fit_to_fit = MethodMapping().add(caller="fit", callee="fit")
        router = MetadataRouter(owner="evaluate").add(model=model, method_mapping=fit_to_fit)
        by_model[name] = dict(router.route_params(caller="fit", params=offer).model.fit)
    if sample_weight is None and "sample_weight" in unwanted & params.keys():
        sample_weight = params["sample_weight"]  # no fit wants it, so it is for the scores
        unwanted.remove("sample_weight")
    if unwanted:
        raise TypeError(
            f"No model's fit requests {sorted(unwanted)} of params. Call set_fit_request; or, for "
            "the scores, pass sample_weight=..., and give other values of the rows to make_scorer."
        )
    return by_model, groups, sample_weight
