"""The HTML templates. Whatever is put into them stays text."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template


def template(package: str, name: str) -> Template:
    """Load a template from a package's folder of templates. It may extend the shared base.html."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("scbounds.utils")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)
