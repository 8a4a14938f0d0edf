"""Finds each model's prices: in the settings, in a small cache file, or in the catalogue."""

import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import msgspec

from agentsite import __version__
from agentsite.analysis.rates import ModelPrices, Rates, Tariff
from agentsite.config import PriceOverride, Settings
from agentsite.storage import load_derived, locked, save_derived

_CACHE_FILE = "prices"
_LONGEST_NAME = 200
# Bedrock writes `us.anthropic.claude-opus-4-6-v1:0`.
_BEDROCK = r"(?:[a-z-]+\.)+(?=[a-z])(.+?)(?:-v\d+(?::\d+)?)?"


class _Saved(msgspec.Struct):
    fingerprint: str
    models: dict[str, ModelPrices | None]


def prices_fingerprint() -> str:
    """The catalogue's version, found without importing it."""
    spec = find_spec("genai_prices")
    installed = Path(spec.origin).parent.parent if spec and spec.origin else None
    found = list(installed.glob("genai_prices-*.dist-info")) if installed else []
    if len(found) == 1:
        return found[0].stem.partition("-")[2]
    from importlib.metadata import version  # takes longer than the rest of an idle build's checks

    return version("genai-prices")


def spellings(model: str) -> list[str]:
    """The names to look a model up by, from the one logged to the barest."""
    names = [name := model.strip().lower()]
    names.append(name := name.removesuffix("[1m]"))
    while "/" in name:
        names.append(name := name.partition("/")[2])
    if bedrock := re.fullmatch(_BEDROCK, name):
        names.append(bedrock[1])
    return list(dict.fromkeys(names))


class PriceList:
    def __init__(self, settings: Settings) -> None:
        self._overrides = {name.lower(): price for name, price in settings.prices.items()}
        self._path = settings.cache_folder / _CACHE_FILE
        self._fingerprint = f"{__version__} {prices_fingerprint()}"
        self._listed = self._load()
        self._unsaved = False
        self._prices: dict[str, ModelPrices | None] = {}

    def get(self, model: str | None) -> ModelPrices | None:
        """None if the model is unpriced."""
        if model is None or len(model) > _LONGEST_NAME:
            return None
        if model not in self._prices:
            names = spellings(model)
            listed = self._from_catalogue(names)
            override = next((self._overrides[n] for n in names if n in self._overrides), None)
            self._prices[model] = _overridden(listed, override) if override else listed
        return self._prices[model]

    def save(self) -> None:
        """Keep what was looked up, so that the next build need not import the catalogue."""
        if not self._unsaved:
            return
        self._unsaved = False
        # Without the file the next build is only slower.
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self._path.with_suffix(".lock"), on_wait=lambda: None):
                self._listed |= self._load()  # what other workers have added since
                save_derived(self._path, _Saved(self._fingerprint, self._listed))

    def _from_catalogue(self, names: list[str]) -> ModelPrices | None:
        if names[0] not in self._listed:
            self._listed |= self._load()
        if names[0] not in self._listed:
            from agentsite.analysis.catalogue import look_up

            self._listed[names[0]] = look_up(names)
            self._unsaved = True
        return self._listed[names[0]]

    def _load(self) -> dict[str, ModelPrices | None]:
        saved = load_derived(self._path, _Saved)
        return saved.models if saved and saved.fingerprint == self._fingerprint else {}


def _overridden(listed: ModelPrices | None, override: PriceOverride) -> ModelPrices:
    """What the override leaves out keeps the catalogue's ratio to the input rate, if it has one."""
    tariff = listed.tariff(None) if listed else None
    if tariff and tariff.standard[0].input:
        usual = tariff.standard[0].scaled(override.input / tariff.standard[0].input)
        usual_fast = tariff.fast[0].input / tariff.standard[0].input
    else:
        usual = Rates(0, override.input, 0, override.input, override.input, override.input)
        usual_fast = 1
    given = {
        name: rate for name, rate in msgspec.structs.asdict(override).items() if rate is not None
    }
    fast = given.pop("fast_multiplier", usual_fast)
    if "cache_write" in given and usual.cache_write_1h == usual.cache_write:
        given.setdefault("cache_write_1h", given["cache_write"])
    rates = msgspec.structs.replace(usual, **given)
    window = listed.context_window if listed else None
    return ModelPrices([], [], [[Tariff([rates], [rates.scaled(fast)])]], window)
