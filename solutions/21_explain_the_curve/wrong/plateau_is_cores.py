"""Takes a plateau for a lack of cores: test_each_curve_has_the_shape_of_its_cause"""

# Each is one of "serial", "messages", "pieces" and "cores".
CAUSE_OF_A = "cores"
CAUSE_OF_B = "serial"  # a smooth bend, and the only study that the law fits
CAUSE_OF_C = "messages"  # a peak: past 8 ranks, one more costs more than it saves
CAUSE_OF_D = "cores"  # ideal up to a corner. This one would gain from a larger cluster

PIECES = 12  # how many pieces the "pieces" program has
CORES = 6  # how many cores the "cores" program had
SERIAL_SECONDS = 0.15 * 60  # how long the serial part of the "serial" program takes
SECONDS_ON_64 = 9 + 51 / 64  # how long the "serial" program would take on 64 cores
