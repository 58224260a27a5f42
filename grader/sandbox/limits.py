"""The limits that are the same for every problem. A spec's `limits` sets time and memory."""

# Besides the main thread.
MAX_THREADS = 256
STACK_BYTES = 8 * 2**20
MAX_FILE_BYTES = 128 * 2**20
MAX_OPEN_FILES = 64
MAX_SCRATCH_BYTES = 256 * 2**20
MAX_SCRATCH_FILES = 20_000
# What the interpreter and NumPy hold before student code runs.
BASE_MEMORY_MB = 100

# After a first time-out the verdict is settled, so later calls get less time, and only so many chances.
# They get so many times the slowest call that has returned, within these shares of the limit.
LATER_FACTOR = 10
LEAST_LATER_SHARE, LATER_SHARE = 1 / 100, 1 / 8
MAX_OVERRUNS = 6
# So many time-outs with no call returning are taken for an endless loop.
ENDLESS_AFTER = 3
MAX_CRASHES = 30
