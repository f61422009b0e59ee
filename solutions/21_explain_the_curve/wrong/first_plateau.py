"""Stops at the long plateau: test_the_steps_tell_the_number_of_pieces"""

# Each is one of "serial", "messages", "pieces" and "cores".
CAUSE_OF_A = "pieces"  # steps: the time is that of the rank with the most pieces
CAUSE_OF_B = "serial"  # a smooth bend, and the only study that the law fits
CAUSE_OF_C = "messages"  # a peak: past 8 ranks, one more costs more than it saves
CAUSE_OF_D = "cores"  # ideal up to a corner. This one would gain from a larger cluster

PIECES = 6  # how many pieces the "pieces" program has
CORES = 6  # how many cores the "cores" program had
SERIAL_SECONDS = 0.15 * 60  # how long the serial part of the "serial" program takes
SECONDS_ON_64 = 9 + 51 / 64  # how long the "serial" program would take on 64 cores
