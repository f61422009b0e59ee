"""Counts a lesson's minutes, without its exercises.

python -m tests.lessons.minutes lessons/02_profiling.md ...
"""

import math
import re
import sys
from fractions import Fraction
from pathlib import Path

from markdown_it import MarkdownIt

from pilab.course.document import PREDICT, Document
from pilab.course.lessons import read_lesson

# The minutes that a class needs for one of each. docs/contributing.md gives the reasons.
MINUTES = {
    "words": Fraction(1, 100),
    "lines": Fraction(1, 10),
    "figures": 1,
    "commands": Fraction(3, 2),
    "files": 2,
    "predictions": 3,
}


def without_asides(lesson):
    """A fold that answers no question is for specialists, and a class passes over it."""
    answers = [prompt.answer for prompt in lesson.prompts()]
    kept = [part.text for part in lesson.parts if not part.fold or part in answers]
    return Document(lesson.path, "\n\n".join(kept))


def is_command(block):
    is_typed = "excerpt" not in block.notes and not block.save_as
    return is_typed and block.language in ("bash", "ipython")


def tally(lesson):
    taught = without_asides(lesson)
    blocks = taught.blocks()
    inline = [child for token in MarkdownIt().parse(taught.text) for child in token.children or []]
    prose = " ".join(each.content for each in inline if each.type in ("text", "code_inline"))
    commands = [block for block in blocks if is_command(block)]
    listings = "\n".join(block.content for block in blocks if not is_command(block))
    return {
        "words": len(re.findall(r"\S*\w\S*", prose)),
        "lines": sum(bool(re.search(r"\w", line)) for line in listings.splitlines()),
        "figures": sum(each.type == "image" for each in inline),
        "commands": len(commands),
        "files": sum(bool(block.save_as) for block in blocks),
        "predictions": sum(part.label == PREDICT for part in taught.parts),
    }


def counted_minutes(lesson):
    return math.ceil(sum(count * MINUTES[kind] for kind, count in tally(lesson).items()))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        lesson = read_lesson(Path(name))
        print(f"{name}: {counted_minutes(lesson)} minutes (says {lesson.minutes}) {tally(lesson)}")
