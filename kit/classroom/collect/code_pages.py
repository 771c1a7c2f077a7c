"""Text from Windows that does not say which code page it is in."""

import re
from collections.abc import Sequence

CENTRAL = "ąćęłńóśźż" + "áčďéěíňřšťúůýž" + "äľĺôŕöüß"  # Polish, Czech, and their neighbors.
WESTERN = "àáâãäåæçèéêëíîïñóôõöøùúûüß"
IN_ZIPS = {"cp852": CENTRAL, "cp850": WESTERN, "cp1250": CENTRAL}
IN_SHEETS = {"cp1250": CENTRAL, "cp1252": WESTERN, "cp852": CENTRAL, "mac_latin2": CENTRAL}


def likeliest(texts: Sequence[bytes], candidates: dict[str, str]) -> str:
    """The code page under which these read most like names. The first wins a tie."""
    sample = b" ".join(text for text in texts if not text.isascii())[:100_000]

    def oddness(code_page: str) -> int:
        text = sample.decode(code_page, "replace")
        strange = sum(not c.isascii() and c.lower() not in candidates[code_page] for c in text)
        return strange + sum(c.isupper() for c in re.findall(r"(?<=[a-z])[^\x00-\x7f]", text))

    return min(candidates, key=oddness)
