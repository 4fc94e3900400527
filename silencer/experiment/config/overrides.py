"""The command line's overrides, as the user typed them."""

from collections.abc import Iterable

from omegaconf import DictConfig, OmegaConf

from silencer.experiment.config.schema import locate, parameters, takes


def key_of(override: str) -> str:
    return override.lstrip("+").partition("=")[0]


def keep_text(config: DictConfig, overrides: Iterable[str]) -> None:
    """Give a setting that is text its spelling back: Hydra reads 2024.10 and 007 as numbers."""
    for key, text in {key_of(each): each.partition("=")[2].strip() for each in overrides}.items():
        path, _, name = key.rpartition(".")
        node = OmegaConf.select(config, path) if path and not key.startswith("~") else None
        if not (isinstance(node, DictConfig) and "_target_" in node and name in node):
            continue
        if OmegaConf.is_interpolation(node, name) or not isinstance(node[name], int | float):
            continue
        parameter = parameters(locate(node["_target_"])).get(name)
        annotation = parameter.annotation if parameter else str
        is_setting = parameter or name in ("name", "label")
        if is_setting and not takes(annotation, node[name]) and takes(annotation, text):
            node[name] = text
