"""What holds each of four programs back?"""

# TODO: name the cause of each study.
# Each is one of "serial", "messages", "pieces" and "cores".
CAUSE_OF_A = None
CAUSE_OF_B = None
CAUSE_OF_C = None
CAUSE_OF_D = None

# TODO: read these from the studies.
PIECES = None  # how many pieces the "pieces" program has
CORES = None  # how many cores the "cores" program had
SERIAL_SECONDS = None  # how long the serial part of the "serial" program takes
SECONDS_ON_64 = None  # how long the "serial" program would take on 64 cores
