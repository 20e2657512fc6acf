"""`strict=True` checks each of Pipecat's private members that the adapter's source names."""

import pkgutil
import re
from pathlib import Path

import pytest

from bargein.pipecat import BargeIn, _release

MEMBERS = [(path, name) for path, names in _release.PRIVATE.items() for name in names.split()]


def test_the_list_is_whole():
    files = Path(_release.__file__).parent.glob("*.py")
    source = "\n".join(file.read_text("utf-8") for file in files if file.name != "_release.py")
    source = re.sub(r"^from .*", "", source, flags=re.M)
    used = set(re.findall(r"""(?:(?<!\bself)\.|")(_[a-z]\w+)""", source))
    assert used - {"_replace"} == {name for _, name in MEMBERS}  # that is a named tuple's


async def test_this_release_has_them_all():
    assert BargeIn(strict=True).settings["lead_ms"] == 100


@pytest.mark.parametrize(("path", "name"), MEMBERS)
async def test_strict_notices_the_loss_of(monkeypatch, path, name):
    owner = pkgutil.resolve_name(f"pipecat.{path}")
    monkeypatch.delattr(owner, name, raising=False)
    code = owner.__init__.__code__
    others = tuple("other" if each == name else each for each in code.co_names)
    monkeypatch.setattr(owner.__init__, "__code__", code.replace(co_names=others))
    BargeIn()
    with pytest.raises(RuntimeError, match=rf"lacks {name};"):
        BargeIn(strict=True)
