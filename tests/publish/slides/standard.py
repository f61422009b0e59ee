"""What can be checked of a stock deck without a browser."""

from pilab.course.document import PREDICT, read_document
from pilab.course.exercises import Exercise
from pilab.course.overlay.renaming import NODE


def faults_in_writing(deck):
    if deck.fault:
        return [deck.fault]
    if not deck.script:
        return []
    script = read_document(deck.script)
    faults = [
        f"line {block.lines.start + 1} has a typed block: use @code, @output or @file"
        for block in script.blocks()
    ]
    if named := NODE.search(script.text):
        faults.append(f"it names {named[0]}, which a course may rename")
    faults += [
        f"it needs a slide with `@predict` for: {slide.shown[0].text}"
        for slide in deck.slides
        if slide.title == PREDICT
    ]
    faults += [
        f"it needs a slide with `@exercise {shown.topic}`"
        for slide in deck.slides
        for shown in slide.shown
        if isinstance(shown, Exercise) and f"@exercise {shown.topic}" not in script.text
    ]
    return [f"{deck.script.name}: {fault}" for fault in faults]
