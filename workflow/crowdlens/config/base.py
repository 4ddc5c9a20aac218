"""Strict settings models and their error messages."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from crowdlens.core.errors import CrowdlensError, suggestion


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'unknown key "{key}". {suggestion(str(key), cls.model_fields)}')
        return value


Names = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
"""A list of strings; a single one needs no brackets."""

S = TypeVar("S", bound=Settings)


def validate(model: type[S], value: object, where: str = "config") -> S:
    """Build `model`, or say in one line per mistake what is wrong."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        lines = []
        for problem in error.errors():
            message = problem["msg"].removeprefix("Value error, ")
            if isinstance(problem["input"], bool) and problem["type"] == "string_type":
                message = "YAML read this word as a boolean. Put it in quotes."
            elif problem["type"] not in ("value_error", "missing"):
                message += f", not {problem['input']!r}."
            lines.append(f"{'.'.join([where, *map(str, problem['loc'])])}: {message}")
        raise CrowdlensError("\n".join(lines)) from None


def merge(
    base: dict[str, Any], over: dict[str, Any], whole: tuple[str, ...] = ("grid",)
) -> dict[str, Any]:
    """Lay `over` on `base`. Mappings merge key by key, except those that are replaced `whole`."""
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict) and key not in whole
        merged[key] = merge(base[key], value, whole) if both else value
    return merged
