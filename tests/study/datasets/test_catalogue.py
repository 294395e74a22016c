import re
import subprocess
import sys
from pathlib import Path

import pytest

from scbounds.study.datasets.catalogue import CATALOGUE, lookup
from scbounds.study.datasets.prepare import BUNDLE
from scbounds.utils.errors import DataError


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(DataError, match=r"'pima'.*breastw, votes.*adult"):
        lookup("pima")


@pytest.mark.parametrize("dataset", CATALOGUE.values(), ids=CATALOGUE)
def test_an_entry_is_consistent(dataset):
    labels = dataset.positive + dataset.negative + dataset.drop_labels
    assert len(set(labels)) == len(labels)
    assert len(set(dataset.feature_names)) == len(dataset.feature_names)
    assert set(dataset.categories) <= set(dataset.columns)
    for digest in [dataset.digest, *(file.sha256 for file in dataset.files)]:
        assert re.fullmatch("[0-9a-f]{64}", digest)


def test_the_bundle_holds_and_credits_the_bundled_sets():
    bundled = [dataset for dataset in CATALOGUE.values() if dataset.bundled]
    assert {path.stem for path in BUNDLE.glob("*.csv")} == {dataset.name for dataset in bundled}
    licence = (BUNDLE / "LICENSE.md").read_text(encoding="utf-8")
    for dataset in bundled:
        assert f"| `{dataset.name}.csv` | {dataset.credit} | [{dataset.doi}]" in licence


def test_the_docs_agree_with_the_catalogue():
    page = (Path(__file__).parents[3] / "docs" / "workflow.md").read_text(encoding="utf-8")
    for name, dataset in CATALOGUE.items():
        assert f"| {name} | {dataset.rows:,} | {len(dataset.feature_names)} |" in page
        assert f"| {dataset.credit} | [{dataset.doi}]" in page


@pytest.mark.parametrize(
    ("module", "heavy"), [("catalogue", {"numpy", "requests"}), ("prepare", {"pandas", "requests"})]
)
def test_imports_stay_light(module, heavy):
    code = f"import sys, scbounds.study.datasets.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not heavy & set(loaded)
