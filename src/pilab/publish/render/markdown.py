"""Renders one page of the material as HTML that needs nothing from outside the site."""

import posixpath
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import pygments
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import find_lexer_class_for_filename, get_lexer_by_name
from pygments.util import ClassNotFound

from pilab.base.reading import read_source
from pilab.course.links import destination
from pilab.course.structure import Block, new_parser
from pilab.publish.render.maths import formula_html
from pilab.publish.render.pages import Page
from pilab.publish.render.search import Findable, findables_in

PUBLISHED = ("lessons", "exercises", "code", "docs")


@dataclass
class Rendered:
    """A page's body, and what was learned while making it."""

    page: Page
    html: str = ""
    findables: list[Findable] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # as addresses within the site
    attachments: set[Path] = field(default_factory=set)  # pictures and other files to copy
    problems: list[str] = field(default_factory=list)

    def link_to(self, address: str) -> str:
        self.links.append(address)
        path, mark, fragment = address.partition("#")
        relative = posixpath.relpath(path, posixpath.dirname(self.page.address) or ".")
        return quote(relative) + mark + quote(fragment)


class Renderer:
    def __init__(
        self, root: Path, addresses: dict[Path, str], withheld: Collection[Path] = ()
    ) -> None:
        """A link to a file that is `withheld` from the site becomes plain text."""
        self.root, self.addresses, self.withheld = root, addresses, withheld
        self.markdown = new_parser(
            renderer=lambda latex, options: formula_html(latex, options["display_mode"])
        )

    def render(self, page: Page) -> Rendered:
        result = Rendered(page)
        tokens = self.tokens_of(result)
        answers = {each.answer.lines.start for each in page.document.prompts() if each.answer}
        for token in tokens:
            if token.type == "html_block" and token.map and token.map[0] in answers:
                token.content = token.content.replace("<details", '<details class="answer"', 1)
        result.html = self.html_of(tokens)
        if page.listing:
            result.html += _listing(page.listing)
        return result

    def html_of(self, tokens: Sequence[Token]) -> str:
        html: str = self.markdown.renderer.render(tokens, self.markdown.options, {})
        html = html.replace("<table>", '<div class="table"><table>')
        return html.replace("</table>", "</table></div>")

    def tokens_of(self, result: Rendered) -> list[Token]:
        """The page's tokens, ready to be shown. What is learned on the way goes into `result`."""
        document = result.page.document
        tokens = self.markdown.parse(document.text)
        result.findables = findables_in(document, tokens)
        blocks = {block.lines.start: block for block in document.blocks()}
        headings = iter(document.headings)
        for previous, token in zip([None, *tokens], tokens, strict=False):
            if token.type == "heading_open":
                token.attrSet("id", next(headings).slug)
            elif token.type == "inline":
                self._link(token.children or [], result)
            elif token.type == "fence" and token.map and (block := blocks.get(token.map[0])):
                follows = previous is not None and previous.type in ("fence", "html_block")
                token.type = "html_block"
                token.content = _block(block, joined=follows)
        return tokens

    def _link(self, parts: list[Token], result: Rendered) -> None:
        """Point links and pictures into the site, and link each mention of a program."""
        in_link = False
        for part in parts:
            in_link = part.type == "link_open" or (in_link and part.type != "link_close")
            if part.type in ("link_open", "image"):
                attribute = "src" if part.type == "image" else "href"
                if address := self._address(str(part.attrs.pop(attribute)), part, result):
                    part.attrSet(attribute, address)
            elif part.type == "code_inline" and part.content.startswith("code/") and not in_link:
                address = self.addresses.get(self.root / part.content)
                if address and address != result.page.address:
                    link = Markup('<a href="{}"><code>{}</code></a>')
                    part.type = "html_inline"
                    part.content = str(link.format(result.link_to(address), part.content))

    def _address(self, written: str, part: Token, result: Rendered) -> str | None:
        found = destination(written, result.page.source)
        if found is None and part.type == "link_open":
            return written
        if found is None:
            result.problems.append(f"the picture {written} is outside the site, so it is left out")
            return None
        target, fragment = found
        if target in self.withheld:
            return None
        if address := self.addresses.get(target):
            return result.link_to(
                f"{address.partition('#')[0]}#{fragment}" if fragment else address
            )
        if target.is_file() and any(target.is_relative_to(self.root / top) for top in PUBLISHED):
            result.attachments.add(target)
            return result.link_to(str(target.relative_to(self.root)))
        result.problems.append(f"{written} is not a file in {'/, '.join(PUBLISHED)}/")
        return None


def _block(block: Block, joined: bool) -> str:
    """Output that is `joined` is drawn as one piece with the commands just above it."""
    code = highlighted(block.content, block.language)
    if block.is_output:
        return _figure("output joined" if joined else "output", "Output", code)
    return _figure("copyable", block.caption, code)


@lru_cache(maxsize=4096)
def highlighted(code: str, language: str) -> str:
    """The code as HTML. It is kept, since a block may stand on its page and on a slide."""
    try:
        lexer = get_lexer_by_name("python" if language == "ipython" else language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    return str(pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)))


def _listing(program: Path) -> str:
    """The program with its lines numbered, since profiles speak in line numbers."""
    lexer_class = find_lexer_class_for_filename(program.name)
    lexer = lexer_class(stripnl=False) if lexer_class else get_lexer_by_name("text", stripnl=False)
    lines = pygments.highlight(read_source(program), lexer, HtmlFormatter(nowrap=True)).split("\n")
    numbered = (
        f'<span class="line" id="L{number}">{line}</span>\n'
        for number, line in enumerate(lines[:-1], 1)
    )
    return _figure("copyable", program.name, "".join(numbered))


def _figure(classes: str, caption: str, code: str) -> str:
    return (
        f'<figure class="code {classes}"><figcaption><span>{escape(caption)}</span></figcaption>'
        f'<pre tabindex="0"><code>{code}</code></pre></figure>\n'
    )
