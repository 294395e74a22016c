"""A command that keeps its own command line, for the page to show."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

# The placeholders of the arguments that are paths.
_PATHS = ("FILE", "TABLE", "MODEL", "[MODEL] TABLE")


class Command(TyperCommand):
    """It keeps its command line, and refuses a flag that is given twice."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, given = self.make_parser(ctx).parse_args(args=list(args))
        times = Counter(given)
        twice = [each.opts[0] for each in times if times[each] > 1 and not each.multiple]
        if "--predicted" in twice:
            raise ValueError(
                "--predicted is given twice. To compare models, name one with --against."
            )
        if twice:
            raise ValueError(f"{twice[0]} is given more than once. Give it once.")
        words = ["scbounds", self.name or ""]
        # Arguments come before options.
        for parameter in sorted(times, key=lambda each: each.param_type_name):
            words += _words(parameter, values.get(parameter.name or ""))
        ctx.meta["command"] = shlex.join(words)
        return super().parse_args(ctx, args)


def _words(parameter: Any, value: Any) -> list[str]:
    flag = [parameter.opts[0]] if parameter.param_type_name == "option" else []
    if flag and parameter.is_flag:
        return flag
    texts = value if isinstance(value, list | tuple) else [value]
    if parameter.metavar in _PATHS:
        texts = [Path(str(text)).name for text in texts]
    return [word for text in texts for word in (*flag, str(text))]
