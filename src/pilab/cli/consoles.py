"""Where rich draws. Markup is off, so that square brackets in anyone's text stay text."""

from rich.console import Console

console = Console(markup=False, emoji=False, highlight=False)
errors = Console(markup=False, emoji=False, highlight=False, stderr=True)
