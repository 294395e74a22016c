from scbounds.study.runner.jobs import Plan
from scbounds.study.runner.resources import MOST_MINUTES, costs


def fitting(tables=None, **per_dataset):
    config = {"datasets": ["glass", "spambase", "adult"], "tables": tables or {}, "splits": 10}
    return costs(Plan(config | {"per_dataset": per_dataset, "train_share": 0.5}))[1]


def needs(cost, dataset, attempt=1):
    wildcards = {"dataset": dataset} if dataset else {}
    return cost.mem_mb(wildcards, attempt), cost.runtime(wildcards, attempt)


def test_needs_grow_with_the_rows_and_still_fit_an_ordinary_node():
    memory, minutes = zip(
        *(needs(fitting(), name) for name in ("glass", "spambase", "adult")), strict=True
    )
    assert 1000 <= memory[0] < memory[1] < memory[2] <= 8000
    assert 10 <= minutes[0] < minutes[1] < minutes[2] <= MOST_MINUTES


def test_a_cap_on_rows_and_fewer_splits_lower_the_request():
    assert needs(fitting(adult={"max_rows": 214}), "adult") == needs(fitting(), "glass")
    assert needs(fitting(spambase={"splits": 1}), "spambase") < needs(fitting(), "spambase")


def test_each_retry_doubles_the_request():
    memory, minutes = needs(fitting(), "adult")
    assert needs(fitting(), "adult", attempt=3) == (4 * memory, 4 * minutes)


def test_a_job_on_the_whole_run_is_sized_for_its_largest_set():
    assert needs(fitting(), None) == needs(fitting(), "adult")


def test_a_users_table_is_sized_by_its_file(tmp_path):
    for name, size in [("small", 100), ("large", 400_000)]:
        (tmp_path / name).write_bytes(b"0" * size)
    cost = fitting({name: {"path": str(tmp_path / name)} for name in ("small", "large")})
    assert needs(cost, "own-large")[0] > 2 * needs(cost, "own-small")[0]
