"""The tables on whole runs of the workflow."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import RELEASE, header, line, released
from time_cores import TimedRun
from time_run import check_against_reference, side_by_side
from time_workflow import Copy, changes


def run_table() -> None:
    header("The default run's earlier learners", RELEASE, "Now", "Ratio", "Target")
    with released() as before, TemporaryDirectory() as now:
        old, new = side_by_side(before, Path(now))
        check_against_reference(Path(now))
    line("Processor time", f"{old:.0f} s", f"{new:.0f} s", f"{new / old:.2f}", "0.5")


def cores_table(name: str, cores: int, target: str) -> None:
    """The full run downloads its data sets, unless the variable MIRROR names a copy of them."""
    header("Config", "Its jobs", "Cores", "Replay", "Gain", "Target")
    with TemporaryDirectory() as folder:
        Copy(Path(folder)).fill()
        run = TimedRun(Path(folder))
        run.set_up()
        config = run.config(name)
        if name == "full":
            config["mirror"] = os.getenv("MIRROR")
            run.measure_a_share(config)
        else:
            run.measure(config)
            check_against_reference(run.folder)
        steps, replay = run.seconds_by_step(), run.replay(config, cores)
    total = sum(steps.values())
    line(name, f"{total:,.0f} s", cores, f"{replay:.0f} s", f"{total / replay:.1f}×", target)
    longest = sorted(steps, key=steps.__getitem__, reverse=True)[:5]
    shares = ", ".join(f"{step} {steps[step] / total:.0%}" for step in longest)
    print(f"\nThe longest steps are {shares}.")


def workflow_table() -> None:
    with TemporaryDirectory() as folder:
        copy = Copy(Path(folder))
        copy.fill()
        whole = copy.run()
        store = sum(path.stat().st_size for path in copy.folder.glob("results/store/*/*"))
        print(
            f"\nThe default run takes {whole.seconds:.0f} processor seconds, and {whole.wall:.0f} "
            f"on the clock. Its {whole.fits:,} fits take {store / 1e6:.0f} MB in the store."
        )
        header("Change", "Fits done", "Share of a whole run", "Apart from those fits")
        for name, spent in changes(copy):
            shares = (
                each / whole.seconds for each in (spent.seconds, spent.seconds - spent.fitting)
            )
            line(name, spent.fits, *(f"{share:.0%}" for share in shares))
