"""How much the server takes on. The size of one experiment is limited in `bpengine.limits`."""

from typing import NamedTuple


class Rate(NamedTuple):
    burst: int
    per_second: float


# Defaults of the settings with these names.
ROOMS = 1000
VIEWERS = 500
MEMORY_MB = 2048
KEEP_DAYS = 30
IDLE_SECONDS = 120

# The rest is left for the lessons that are under way.
NEW_ROOMS_MEMORY_SHARE = 0.9

SOCKETS = 5000
OWNER_SOCKETS = 8
HELLO_SECONDS = 10
MESSAGE_BYTES = 2**17
FOLLOWER_MESSAGE_BYTES = 2**12
OWNER_MESSAGES = Rate(burst=600, per_second=150)
FOLLOWER_MESSAGES = Rate(burst=40, per_second=4)
# For a whole class together.
FOLLOWER_REQUESTS = Rate(burst=1000, per_second=10)
OWNER_WAITING_COMMANDS = 256
FOLLOWER_WAITING_COMMANDS = 8
COPIED_NUMBERS = 300_000

# For one address, which may be a whole school's. A key that is tried again counts once.
ADDRESS_SECONDS = 300
WRONG_KEYS = 300
NEW_ROOMS = 1500
