import math

import pytest

from scbounds import bounds
from scbounds.cli.bound import THEOREMS

ONE = ("--rows", 100, "--errors", 0, "--log-prior", -10)


@pytest.mark.parametrize("theorem", [name for name in THEOREMS if name != "campi_garatti"])
def test_every_theorem_gives_the_librarys_number(scbounds, theorem):
    evidence = bounds.Evidence(m=100, weights=[1], sizes=[0], log_priors=[-10], errors=[0])
    result = getattr(bounds, theorem)(evidence, 0.1)
    upper = result.upper(1, 0) if theorem == "theorem10" else result.upper
    assert scbounds("bound", theorem, *ONE, "--delta", 0.1, "--json").json["upper"] == upper
    assert (
        f"{math.ceil(upper * 1e4) / 100:.2f}%"
        in scbounds("bound", theorem, *ONE, "--delta", 0.1).out
    )
    assert theorem in scbounds("bound", "--help").out


def test_campi_garatti_adds_the_errors_to_the_size_and_needs_no_prior(scbounds):
    said = scbounds("bound", "campi_garatti", "--rows", 100, "--size", 3, "--errors", 2, "--json")
    assert said.json["upper"] == bounds.campi_garatti(5, 100)


def test_campi_garatti_states_its_condition_and_refuses_the_numbers_of_another_scheme(scbounds):
    flags = ("bound", "campi_garatti", "--rows", 100, "--size", 3, "--errors", 2)
    said = " ".join(scbounds(*flags).out.split())
    assert "only for a preferent scheme" in said
    assert said.endswith("rows picked 3 other rows wrong 2")
    refused = scbounds(*flags, "--log-prior", -14)
    assert (refused.status, "only for a preferent scheme" in refused.err) == (2, True)


def test_lists_give_several_voters(scbounds):
    flags = ("--rows", 10, "--size", "0,5", "--log-prior", "-2,-9", "--errors", "2,0", "--json")
    said = scbounds("bound", "theorem3", *flags).json
    assert (said["voters"], said["mean_size"], said["empirical_error"]) == (
        2,
        pytest.approx(10 / 3),
        0.1,
    )


def test_a_whole_posterior_takes_its_kl(scbounds):
    said = scbounds(
        "bound", "theorem1", "--rows", 1000, "--errors", 200.5, "--kl", 2, "--json"
    ).json
    assert said["upper"] == pytest.approx(
        bounds.kl_upper(0.2005, (2 + math.log(1001 / 0.05)) / 1000)
    )


def test_theorem9_pays_for_errors_only_when_asked(scbounds):
    plain, lossy = (
        scbounds("bound", "theorem9", *ONE, "--json", *f).json for f in ([], ["--lossy"])
    )
    assert plain["upper"] == pytest.approx(1 - math.exp(-(10 + math.log(20)) / 100))
    assert lossy["kl"] == pytest.approx(10 + math.log(math.pi**2 / 6))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["theorem2"], "Choose from"),
        (["theorem3", "--errors", "0.1"], "counts, not rates"),
        (["theorem3", "--errors", "101"], "cannot exceed"),
        (["theorem3", "--errors", "nan"], "--errors takes"),
        (["theorem3", "--log-prior", "3"], "at most 0"),
        (["theorem3", "--kl", "3"], "either"),
        (["theorem3", "--errors", "1,2", "--size", "1,2,3"], "2 values"),
        (["theorem7", "--errors", "1,2"], "one voter"),
        (["theorem9", "--errors", "1"], "--lossy"),
    ],
)
def test_numbers_that_do_not_fit_are_mistakes(scbounds, arguments, words):
    pairs = zip(ONE[::2], ONE[1::2], strict=True)
    others = [word for pair in pairs if pair[0] not in arguments for word in pair]
    assert scbounds("bound", *others, *arguments).is_mistake(words)
