"""Keeping the credentials in URLs out of whatever is logged, written or printed."""

import re
from typing import Any

MASK = "***"

# What stands before the @ of a URL. Databases take any character in a password, unescaped.
_USER = re.compile(
    r"""(?<=://) (?:
        [^\s/:]* : (?!\d+[/\s;,)]) (?:(?!://).)* (?=@)  # user:password, as against host:port
      | [^\s/:]* : \S* (?=@)                            # a password that starts like a port
      | [^\s/]+ (?=@)                                   # a token in the user's place
    ) | (?<=\w:/) [^\s/:]+ : \S* (?=@)                  # a URL that was taken for a path""",
    re.VERBOSE,
)
_QUERY = re.compile(r"(\w:/[^\s?#]*)(\?\S*)")
_SECRET = re.compile(
    r"([?&;][\w.-]*(?:pass|pwd|secret|token|key|sig|credential|auth|odbc_connect)[\w.-]*=)[^&]*",
    re.IGNORECASE,
)


def redact(text: str) -> str:
    """`text`, with the user, password and secret parameters of every URL masked."""
    text = _USER.sub(MASK, text)
    return _QUERY.sub(lambda url: url[1] + _SECRET.sub(rf"\1{MASK}", url[2]), text)


def redacted(value: Any) -> Any:
    """A config as plain values that YAML can hold, with every text redacted."""
    if isinstance(value, dict):
        return {key: redacted(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [redacted(each) for each in value]
    return value if type(value) in (bool, int, float, type(None)) else redact(str(value))
