"""Puts a site's node names, Slurm options and set-up lines into lessons and job scripts."""

import re
from collections.abc import Collection
from itertools import pairwise

from pilab.course.document import Document
from pilab.course.overlay.settings import SiteCluster

NODES_IN_LESSONS = 3
STOCK_PARTITION = "pi"

NODE = re.compile(r"\bnode(?:(\d\d)\b|\[(\d\d)-(\d\d)]|0(?=\.\.\.))")
_DIRECTIVES = re.compile(r"(?:^#SBATCH .*\n)+", re.MULTILINE)
_JOB_COMMAND = re.compile(r"^((?:\w+=\S+ |timeout [^\n]*?\d+ )*(?:srun|salloc)) (?!error)", re.M)
_IN_SLURMS_TABLES = re.compile(rf"^{STOCK_PARTITION}(?=\*)|(?<=\d) +{STOCK_PARTITION}(?=  )", re.M)
# A practice cluster that is made slow, paced or small on purpose has the stock names anywhere.
_STAGED = re.compile(r"on cluster:|cluster --(?:slow|paced|nodes|link|memory)")


def with_site_nodes(text: str, cluster: SiteCluster, kept: Collection[str] = ()) -> str:
    """A site with too few nodes uses some twice. Names that are `kept` are the site's already."""

    def site_name(number: int) -> str:
        name = f"node{number:02}"
        if name in kept or not 1 <= number <= max(len(cluster.nodes), NODES_IN_LESSONS):
            return name
        return cluster.nodes[(number - 1) % len(cluster.nodes)]

    def renamed(found: re.Match[str]) -> str:
        if not (first := found[1] or found[2]):  # In output, "node0..." stands for any node.
            return ""
        return ",".join(map(site_name, range(int(first), int(found[3] or first) + 1)))

    return NODE.sub(renamed, text) if cluster.nodes else text


def within_site_size(text: str, cluster: SiteCluster) -> str:
    """Slurm refuses a job that asks for more nodes than the site has."""
    if not cluster.nodes:
        return text
    return re.sub(r"(?<=--nodes=)\d+", lambda n: str(min(int(n[0]), len(cluster.nodes))), text)


def with_site_directives(script: str, cluster: SiteCluster) -> str:
    """Adds, after the last #SBATCH line, the options and set-up lines that the script lacks."""
    if not (blocks := list(_DIRECTIVES.finditer(script))):
        return script
    lines = [f"#SBATCH --{k}={v}" for k, v in cluster.options.items() if f"--{k}" not in script]
    if "\n".join(cluster.setup) not in script:
        lines += cluster.setup
    end = blocks[-1].end()
    return script[:end] + "".join(f"{line}\n" for line in lines) + script[end:]


def page_for_site(page: Document, cluster: SiteCluster, kept: Collection[str] = ()) -> str:
    """The page's text with the site's names, except in sections that stage a practice cluster."""
    lines = [f"{line}\n" for line in page.text.removesuffix("\n").split("\n")]
    languages = {block.lines.start: block.language for block in page.blocks()}
    edges = {edge for block in page.blocks() for edge in (block.lines.start, block.lines.stop)}
    pieces = []
    for first, end in pairwise([0, *(each.lines.start for each in page.sections()), len(lines)]):
        if _STAGED.search(section := "".join(lines[first:end])):
            pieces.append(section)
            continue
        for start, stop in pairwise([first, *sorted(e for e in edges if first < e < end), end]):
            text = with_site_nodes("".join(lines[start:stop]), cluster, kept)
            pieces.append(_with_site_options(text, languages.get(start), cluster))
    return "".join(pieces)


def _with_site_options(text: str, language: str | None, cluster: SiteCluster) -> str:
    """The text is a block in that language, or else the prose between two blocks."""
    partition = cluster.options.get("partition", STOCK_PARTITION)
    if language == "bash":
        options = "".join(f" --{key}={value}" for key, value in cluster.options.items())
        return _JOB_COMMAND.sub(rf"\1{options} ", with_site_directives(text, cluster))
    if language == "text":
        return _IN_SLURMS_TABLES.sub(lambda found: partition.rjust(len(found[0])), text)
    return text.replace(f"`{STOCK_PARTITION}`", f"`{partition}`") if "partition" in text else text
