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
LATER_SHARE = 1 / 8
MAX_OVERRUNS = 6
MAX_CRASHES = 30
