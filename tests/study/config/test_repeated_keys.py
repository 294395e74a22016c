import pytest

from scbounds.study.config.repeated_keys import check_keys_are_given_once
from scbounds.study.config.settings import ConfigError


@pytest.mark.parametrize(
    ("text", "arguments", "key"),
    [
        ("delta: 0.01\nseed: 1\n'delta': 0.2", [], "delta"),
        ("tables:\n  a: {drop: [x], label: y, drop: [z]}", [], "tables.a.drop"),
        ('{\n\t"seed": 1,\n\t"seed": 2\n}', [], "seed"),
        ("seed: 1", ["delta=0.01", "delta=0.2"], "delta"),
    ],
)
def test_a_key_given_twice_stops(tmp_path, text, arguments, key):
    (file := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(ConfigError, match=f"\n  {key}: it is given twice in "):
        check_keys_are_given_once([file], arguments)


def test_overriding_is_not_repeating(tmp_path):
    (file := tmp_path / "mine.yaml").write_text("a: &a {x: 1}\nb: {<<: *a, x: 2}")
    check_keys_are_given_once([file, file], ["a={x: 3}", "mirror=%{"])
