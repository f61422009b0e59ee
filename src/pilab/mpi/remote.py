"""Reaching another host without MPI."""

# Never ask a question, give up on a silent host, and notice a link that is cut later on.
SSH_OPTIONS = [
    "-oBatchMode=yes",
    "-oConnectTimeout=5",
    "-oServerAliveInterval=5",
    "-oServerAliveCountMax=3",
]
