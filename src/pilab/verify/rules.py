"""Words the mistakes that one rank can see alone."""

from pilab.inside.verify.events import BrokenRule, Rule
from pilab.verify.findings import Finding, Kind, Severity, on

_STILL_READING = (
    "MPI may read the array at any time until the wait, so the receiver may get the new values."
)
_NOT_YET_THERE = "Until the wait, the array may hold the old values, the new ones or a mixture."
_LOST = "The message goes into that copy, and your own array never changes."
_COPY_BACK = "Receive into an array that has a name, and then assign it: `grid[:, 0] = column`."
_OR_CANCEL = "If no message will come for it, a wait would hang: call its Cancel first."

# In these texts, {call} is the call that was given the array, and {other} is the last one named.
_WORDS: dict[Rule, tuple[Kind, Severity, str, str, str]] = {
    "send_changed": (
        "send_buffer_changed",
        "error",
        "The array given to {call} was changed before its wait.",
        _STILL_READING,
        "Wait before you change it, or give each send a copy of its own.",
    ),
    "send_freed": (
        "send_buffer_changed",
        "warning",
        "The array given to {call} has no name, so Python frees it before the wait.",
        "mpi4py does not keep it for this call, and MPI may read whatever takes its place.",
        "Give the array a name, and keep it until the wait.",
    ),
    "receives_into_pending_send": (
        "send_buffer_changed",
        "error",
        "{other} receives into the array that {call} is still sending.",
        _STILL_READING,
        "Receive into another array, or wait for the send first.",
    ),
    "sends_what_it_fills": (
        "send_buffer_changed",
        "error",
        "{call} was given the same memory to send and to fill.",
        "It may send what has just arrived.",
        "Use two arrays. Or use Sendrecv_replace, or MPI.IN_PLACE in a collective call.",
    ),
    "receive_changed": (
        "receive_buffer_used",
        "error",
        "The array given to {call} was changed before its wait.",
        "MPI may write to it at any time until then, so either value may be lost.",
        "Move that line before the {call}, or after the wait.",
    ),
    "receive_read": (
        "receive_buffer_used",
        "error",
        "The array given to {call} was read before its wait.",
        _NOT_YET_THERE,
        "Wait first, and then use the array.",
    ),
    "sends_pending_receive": (
        "receive_buffer_used",
        "error",
        "{other} sends from the array that {call} is still filling.",
        _NOT_YET_THERE,
        "Wait for the receive first.",
    ),
    "receives_overlap": (
        "receive_buffer_used",
        "error",
        "Two messages are received into the same memory at the same time.",
        "Whichever comes last overwrites the other, and that can differ from run to run.",
        "Give each message a part of its own: check where each part starts and how long it is.",
    ),
    "bytes_overwritten": (
        "receive_buffer_used",
        "warning",
        "{call} receives several messages into the same bytes at the same time.",
        "They overwrite each other. That does no harm only if nothing reads them.",
        "Give each message a buffer of its own.",
    ),
    "temporary_part": (
        "receive_into_temporary",
        "error",
        "{call} receives into a copy of part of an array, which is then thrown away. "
        "An index that is a list or a mask makes a copy, as .copy() does.",
        _LOST,
        _COPY_BACK,
    ),
    "temporary": (
        "receive_into_temporary",
        "warning",
        "{call} receives into an array that has no name, and is then thrown away.",
        "Nothing can use the message. That is right only if you meant to drop it.",
        _COPY_BACK,
    ),
    "unused_copy": (
        "receive_into_temporary",
        "warning",
        "{call} receives into a copy of part of an array, and no line uses that copy.",
        _LOST,
        "Assign the copy back after the receive: `grid[:, 0] = column`.",
    ),
    "wrong_type": (
        "dtype_mismatch",
        "error",
        "{call} is told that an array of {0} holds {1}.",
        "MPI does not convert numbers. It takes their bits for the other type's.",
        "Leave the datatype out, so that mpi4py takes the array's own. But if you built the "
        "datatype, keep it, and build it from the one for {0}. Or make the array {1}.",
    ),
    "too_short": (
        "count_mismatch",
        "error",
        "{call} is told to use {1} items of an array that has {0}.",
        "MPI goes past the end of the array, into memory that holds something else.",
        "Correct the count, or make the array longer.",
    ),
    "never_finished": (
        "request_never_finished",
        "error",
        "The request from {call} was never waited for.",
        "Nothing says that it has happened: a large message is lost when the rank ends.",
        "Keep every request, in a list if there are several, and call Wait or Waitall on them.",
    ),
}


def finding_for(broken: BrokenRule, rank: int) -> Finding:
    kind, severity, *texts = _WORDS[broken.rule]
    if broken.rule == "never_finished" and not broken.sites[0].direct:
        severity = "warning"  # A library may know that its leftovers are harmless.
    calls = {"call": broken.sites[0].call, "other": broken.sites[-1].call}
    happened, matters, fix = (text.format(*broken.details, **calls) for text in texts)
    if broken.rule == "never_finished" and calls["call"].lower() in ("irecv", "recv_init"):
        fix = f"{fix} {_OR_CANCEL}"
    return Finding(kind, severity, happened, matters, fix, on(rank, *broken.sites))
