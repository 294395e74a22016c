"""The list of files that the workflow wrote. It replaces and deletes no others."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from scbounds.utils.atomic import write_own_file

# These folders hold the files of one run. Downloads, stored fits and other targets' files stay.
OF_ONE_RUN = re.compile(
    r"results/(data|splits|fits|evaluations|sample_size|studies|tables|figures|logs|times)"
    r"(/[^./][^/]*)+"
)
# The lists of a run's fits. While they exist, the workflow does not look into the store.
OF_FITS = re.compile(r"results/(fits/[^/]+|(ensembles|sample_size)/[^./]+/fits)\.json")


@dataclass(frozen=True)
class WrittenFiles:
    """The list of those files, named from `home`, which is the folder that holds results/."""

    home: Path

    def reserve(self, files: Iterable[Path]) -> None:
        """Before a run, list the files that it may write, or stop if one is somebody else's."""
        listed = self._listed()
        new = self._names(files) - listed
        if taken := sorted(self._existing(new)):
            sys.exit(
                "\n  ".join(["The workflow has no record of writing these files:", *taken])
                + "\nIt would replace them. Move them away, or run in another folder."
            )
        self._write(listed | new)

    def settle(self) -> None:
        """After a run, give up the names that were not used, since a user may take them."""
        listed = self._listed()
        if (existing := self._existing(listed)) != listed:
            self._write(existing)

    def remove_leftovers(self, keep: Iterable[Path]) -> None:
        """After a whole run, delete the files of earlier configs."""
        self._remove(filter(OF_ONE_RUN.fullmatch, self._listed() - self._names(keep)))

    def remove_fits(self) -> None:
        self._remove(filter(OF_FITS.fullmatch, self._listed()))

    def _remove(self, names: Iterable[str]) -> None:
        for file in (self.home / name for name in names):
            if file.is_file():
                file.unlink()
                if not any(file.parent.iterdir()):
                    file.parent.rmdir()
        self.settle()

    @property
    def _path(self) -> Path:
        return self.home / "results/keys/made.txt"

    def _names(self, files: Iterable[Path]) -> set[str]:
        return {os.path.relpath(file, self.home) for file in files}

    def _existing(self, names: set[str]) -> set[str]:
        return {name for name in names if os.path.lexists(self.home / name)}

    def _listed(self) -> set[str]:
        return {*self._path.read_text("utf-8").splitlines()} if self._path.exists() else set()

    def _write(self, names: set[str]) -> None:
        write_own_file(self._path, "".join(f"{name}\n" for name in sorted(names)).encode())
