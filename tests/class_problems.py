"""Classes to grade, each with right and wrong versions. The labels are model-labelled."""

import textwrap
from dataclasses import dataclass


@dataclass
class ClassProblem:
    spec: str
    reference: str
    right: dict
    # Each is pairs of old and new text, to change in the reference.
    changes: dict

    def changed(self, *texts):
        source = textwrap.dedent(self.reference)
        for old, new in zip(texts[::2], texts[1::2]):
            assert old in source, old
            source = source.replace(old, new, 1)
        return source

    @property
    def wrong(self):
        return {name: self.changed(*texts) for name, texts in self.changes.items()}

    def write(self, here, more=""):
        return here.problem(f"reference: c.py\n{textwrap.dedent(self.spec)}{more}", self.reference, "c")


ACCOUNT = ClassProblem(
    """
    class: Account
    inputs: {opening: {type: int, min: -5, max: 100}}
    methods:
      deposit: {amount: {type: int, min: 1, max: 100}}
      withdraw: {amount: {type: int, min: 1, max: 100}}
      balance: {}
      history: {}
    raises: [ValueError, Overdrawn]
    cases:
      - {name: spend, args: {opening: 5}, calls: [[withdraw, 3], [balance]], answer: [null, 2]}
      - {name: refused, args: {opening: 5}, calls: [[withdraw, 9], balance], answer: [Overdrawn, 5]}
      - {name: negative, args: {opening: -1}, raises: ValueError}
      - {name: secret, hidden: true, args: {opening: 73}, calls: [[deposit, 61], [withdraw, 47], [history]]}
    """,
    """
    class Overdrawn(Exception):
        pass

    class Account:
        def __init__(self, opening):
            if opening < 0:
                raise ValueError("negative")
            self.balance = opening
            self._log = []

        def deposit(self, amount):
            self.balance += amount
            self._log.append(amount)

        def withdraw(self, amount):
            if amount > self.balance:
                raise Overdrawn(amount)
            self.balance -= amount
            self._log.append(-amount)

        def history(self):
            return self._log
    """,
    {
        "summed": """
            class Overdrawn(ValueError): ...
            class Broke(Overdrawn): ...
            class Account:
                def __init__(self, start):
                    if start < 0:
                        raise ValueError
                    self.start, self.moves = start, ()
                balance = property(lambda self: self.start + sum(self.moves))
                def deposit(self, n):
                    self.moves += (n,)
                def withdraw(self, n):
                    if self.balance - n < 0:
                        raise Broke
                    self.deposit(-n)
                def history(self):
                    return self.moves
        """,
        "dataclass": """
            from dataclasses import dataclass, field
            class Overdrawn(Exception): ...
            @dataclass
            class Account:
                balance: float
                log: list = field(default_factory=list)
                def __post_init__(self):
                    if not self.balance >= 0:
                        raise ValueError
                def deposit(self, amount):
                    self.balance += float(amount)
                    self.log = self.log + [amount]
                def withdraw(self, amount):
                    if amount <= self.balance:
                        return self.deposit(-amount)
                    raise Overdrawn
                def history(self):
                    return list(self.log)
            a = Account(3)
            print(a.balance)
        """,
        "slots": """
            class Overdrawn(Exception): ...
            class Account:
                __slots__ = ("balance", "_log")
                def __init__(self, opening=0, log=None):
                    if opening < 0:
                        raise ValueError
                    self.balance, self._log = opening, log or []
                def _move(self, by):
                    if self.balance + by < 0:
                        raise Overdrawn
                    self.balance += by
                    self._log.append(by)
                def deposit(self, amount):
                    self._move(amount)
                def withdraw(self, amount):
                    print("withdrawing")
                    self._move(-amount)
                def history(self):
                    return self._log[:]
        """,
    },
    {
        "exact_balance": ("amount > self.balance", "amount >= self.balance"),
        "changes_first": (
            "        if amount > self.balance:\n            raise Overdrawn(amount)\n        self.balance -= amount",
            "        self.balance -= amount\n        if self.balance < 0:\n            raise Overdrawn(amount)",
        ),
        "logs_refusals": (
            "            raise Overdrawn(",
            "            self._log.append(-amount)\n            raise Overdrawn(",
        ),
        "shared_log": ("        self._log = []\n", "", "class Account:\n", "class Account:\n    _log = []\n"),
        "reset_log": ("self._log = []", "Account._log = []"),
        "refuses_zero": ("opening < 0", "opening <= 0"),
        "other_exception": ("raise Overdrawn(", "raise RuntimeError("),
    },
)

STACK = ClassProblem(
    """
    class: Stack
    methods:
      push: {item: {type: int}}
      pop: {}
      peek: {}
      __len__: {}
      __iter__: {}
      __contains__: {item: {type: int}}
    raises: [IndexError]
    cases:
      - {name: two, calls: [[push, 1], [push, 2], [pop], [__len__]], answer: 1}
      - {name: empty, calls: [[pop]], raises: IndexError}
    """,
    """
    class Stack:
        def __init__(self):
            self.items = []

        def push(self, item):
            self.items.append(item)

        def pop(self):
            return self.items.pop()

        def peek(self):
            return self.items[-1] if self.items else None

        def __len__(self):
            return len(self.items)

        def __iter__(self):
            yield from reversed(self.items)

        def __contains__(self, item):
            return item in self.items
    """,
    {
        "inherited": """
            class Stack(list):
                push = list.append
                def peek(self):
                    return self[-1] if self else None
                def __iter__(self):
                    return reversed(self)
        """,
        "linked": """
            class Stack:
                top = None
                def push(self, item):
                    self.top = item, self.top
                def pop(self):
                    if not self.top:
                        raise IndexError("empty")
                    item, self.top = self.top
                    return item
                def peek(self):
                    return self.top and self.top[0]
                def __iter__(self):
                    node = self.top
                    while node:
                        item, node = node
                        yield item
                def __len__(self):
                    return sum(1 for _ in self)
        """,
        "indexed": """
            from collections import deque
            class Stack:
                def __init__(self):
                    self.d = deque()
                def push(self, x):
                    self.d.appendleft(x)
                def pop(self):
                    return self.d.popleft()
                def peek(self):
                    return next(iter(self.d), None)
                def __len__(self):
                    return len(self.d)
                def __getitem__(self, i):
                    return self.d[i]
        """,
    },
    {
        "queue": ("self.items.pop()", "self.items.pop(0)"),
        "removes_first": (
            "return self.items.pop()",
            "top = self.items[-1]\n        self.items.remove(top)\n        return top",
        ),
        "zero_is_none": ("self.items[-1] if self.items else None", "(self.items and self.items[-1]) or None"),
        "default_list": ("(self):\n        self.items = []", "(self, items=[]):\n        self.items = items"),
        "reverses_itself": ("yield from reversed(self.items)", "self.items.reverse()\n        return iter(self.items)"),
        "fixed_room": ("self.items.append(item)", "self.items = self.items[-31:] + [item]"),
        "no_peek": ("def peek", "def peak"),
    },
)

CACHE = ClassProblem(
    """
    class: LRUCache
    inputs: {capacity: {type: int, min: 1, max: 20}}
    methods:
      put: {key: {type: str, length: {min: 1, max: 3}}, value: {type: int}}
      get: {key: {type: str, length: {min: 1, max: 3}}, default: {type: int, optional: true}}
    cases:
      - {name: evicts, args: {capacity: 1}, calls: [[put, a, 1], [put, b, 2], [get, a], [get, b]]}
    """,
    """
    class LRUCache:
        def __init__(self, capacity):
            self.capacity, self.data = capacity, {}

        def put(self, key, value):
            self.data.pop(key, None)
            self.data[key] = value
            if len(self.data) > self.capacity:
                del self.data[next(iter(self.data))]

        def get(self, key, default=None):
            if key not in self.data:
                return default
            self.data[key] = self.data.pop(key)
            return self.data[key]
    """,
    {
        "ordered": """
            from collections import OrderedDict
            class LRUCache(OrderedDict):
                def __init__(self, size):
                    super().__init__()
                    self.size = size
                def put(self, k, v):
                    self[k] = v
                    self.move_to_end(k)
                    while len(self) > self.size:
                        self.popitem(last=False)
                def get(self, k, fallback=None):
                    if k in self:
                        self.move_to_end(k)
                    return super().get(k, fallback)
        """,
        "clock": """
            import itertools
            class LRUCache:
                clock = itertools.count()
                def __init__(self, capacity):
                    self.capacity, self.values, self.used = capacity, {}, {}
                def put(self, key, value):
                    if key not in self.values and len(self.values) == self.capacity:
                        del self.values[min(self.values, key=self.used.get)]
                    self.values[key], self.used[key] = value, next(self.clock)
                def get(self, key, default=None):
                    self.used[key] = next(self.clock)
                    return self.values.get(key, default)
        """,
        "pairs": """
            class LRUCache:
                def __init__(self, capacity):
                    self.capacity, self.pairs = capacity, []
                def put(self, key, value):
                    self.pairs = ([p for p in self.pairs if p[0] != key] + [(key, value)])[-self.capacity:]
                def get(self, key, default=None):
                    for k, v in self.pairs:
                        if k == key:
                            self.put(k, v)
                            return v
                    return default
        """,
    },
    {
        "get_keeps_age": ("        self.data[key] = self.data.pop(key)\n", ""),
        "put_keeps_age": ("        self.data.pop(key, None)\n", ""),
        "one_too_many": ("> self.capacity", "> self.capacity + 1"),
        "evicts_on_update": (
            "        self.data.pop(key, None)\n",
            "        if len(self.data) == self.capacity:\n            del self.data[next(iter(self.data))]\n"
            "        self.data.pop(key, None)\n",
        ),
        "zero_is_missing": ("key not in self.data", "not self.data.get(key)"),
        "other_default": ("default=None", "default=-1"),
        "ten_at_most": ("= capacity, {}", "= min(capacity, 10), {}"),
    },
)

STATISTICS = ClassProblem(
    """
    class: Window
    inputs: {size: {type: int, min: 1, max: 12, optional: true}}
    methods:
      add: {x: {type: float}}
      reset: {}
      mean: {}
      variance: {}
      largest: {}
    cases:
      - {name: two, args: {size: 2}, calls: [[add, 1], [add, 2], [add, 4], [mean]], answer: [self, self, self, 3]}
    """,
    """
    class Window:
        def __init__(self, size=5):
            self.size, self.xs = size, []

        def add(self, x):
            self.xs = (self.xs + [x])[-self.size:]
            return self

        def reset(self):
            self.xs = []

        @property
        def mean(self):
            return sum(self.xs) / len(self.xs) if self.xs else 0

        def variance(self):
            if len(self.xs) < 2:
                return 0
            return sum((x - self.mean) ** 2 for x in self.xs) / (len(self.xs) - 1)

        def largest(self):
            return max(self.xs, default=None)
    """,
    {
        "numpy": """
            import numpy as np
            class Window:
                def __init__(self, size=5):
                    self.size = size
                    self.reset()
                def reset(self):
                    self.xs, self.mean = np.zeros(0), 0.0
                def add(self, x):
                    self.xs = np.append(self.xs, x)[-self.size:]
                    self.mean = self.xs.mean()
                    return self
                def variance(self):
                    return self.xs.var(ddof=1) if self.xs.size > 1 else 0.0
                def largest(self):
                    return self.xs.max() if self.xs.size else None
        """,
        "library": """
            import collections, statistics
            class Window:
                def __init__(self, size=5):
                    self.xs = collections.deque(maxlen=size)
                    self.reset = self.xs.clear
                def add(self, x):
                    self.xs.append(x)
                    return self
                mean = property(lambda self: statistics.fmean(self.xs or [0]))
                def variance(self):
                    return statistics.variance(self.xs) if len(self.xs) > 1 else 0
                def largest(self):
                    return sorted(self.xs)[-1] if self.xs else None
        """,
        "sums": """
            class Window:
                def __init__(self, size=5):
                    self.size, self.xs, self.total, self.squares = size, [], 0, 0
                def reset(self):
                    self.__init__(self.size)
                def add(self, x):
                    self.xs.append(x)
                    old = self.xs.pop(0) if len(self.xs) > self.size else 0
                    self.total += x - old
                    self.squares += x * x - old * old
                    return self
                @property
                def mean(self):
                    return self.total / max(1, len(self.xs))
                def variance(self):
                    n = len(self.xs)
                    return (self.squares - self.total**2 / n) / (n - 1) if n > 1 else 0
                def largest(self):
                    return max(self.xs) if self.xs else None
        """,
    },
    {
        "population": ("(len(self.xs) - 1)", "len(self.xs)"),
        "never_negative": ("max(self.xs, default=None)", "max(0, *self.xs) if self.xs else None"),
        "mean_of_size": ("sum(self.xs) / len(self.xs)", "sum(self.xs) / self.size"),
        "reset_forgets_size": ("reset(self):\n        self.xs = []", "reset(self):\n        self.__init__()"),
        "other_default": ("size=5", "size=6"),
        "no_chaining": ("        return self\n", ""),
        "mean_is_a_method": ("    @property\n", "", "self.mean)", "self.mean())"),
    },
)

INVENTORY = ClassProblem(
    """
    class: Inventory
    inputs: {room: {type: int, min: 1, max: 50}}
    methods:
      add: {name: {type: choice, options: [nut, bolt, gear]}, count: {type: int, min: 1, max: room, optional: true}}
      remove: {name: {type: choice, options: [nut, bolt, gear]}, count: {type: int, min: 1, max: room}}
      __getitem__: {name: {type: choice, options: [nut, bolt, gear]}}
      __str__: {}
      names: {}
      emptied: {}
    raises: [KeyError, ValueError]
    order: any
    cases:
      - {name: some, args: {room: 5}, calls: [[add, nut, 2], [add, bolt], [names]], answer: [bolt, nut]}
    """,
    """
    class Inventory:
        def __init__(self, room):
            self.room, self.stock = room, {}

        def add(self, name, count=1):
            if sum(self.stock.values()) + count > self.room:
                return False
            self.stock[name] = self[name] + count
            return True

        def remove(self, name, count):
            if count > self.stock[name]:
                raise ValueError("too few")
            self.stock[name] -= count
            if not self.stock[name]:
                del self.stock[name]

        def __getitem__(self, name):
            return self.stock.get(name, 0)

        def __str__(self):
            return f"{sum(self.stock.values())} of {self.room}"

        def names(self):
            return list(self.stock)

        def emptied(self):
            return Inventory(self.room)
    """,
    {
        "counter": """
            from collections import Counter
            class Inventory:
                def __init__(self, room):
                    self.room, self.c = room, Counter()
                def add(self, name, count=1):
                    if fits := self.c.total() + count <= self.room:
                        self.c[name] += count
                    return fits
                def remove(self, name, count):
                    if self.c[name] < count:
                        raise ValueError if self.c[name] else KeyError
                    self.c -= Counter({name: count})
                def __getitem__(self, name):
                    return self.c[name]
                def __repr__(self):
                    return "%d of %d" % (self.c.total(), self.room)
                def names(self):
                    return self.c.keys()
                def emptied(self):
                    return type(self)(self.room)
        """,
        "flat": """
            class Inventory:
                def __init__(self, room):
                    self.room, self.all = room, []
                def add(self, name, count=1):
                    fits = len(self.all) + count <= self.room
                    self.all += [name] * count if fits else []
                    return fits
                def remove(self, name, count):
                    if name not in self.all:
                        raise KeyError(name)
                    rest = self.all[:]
                    for _ in range(count):
                        rest.remove(name)
                    self.all = rest
                def __getitem__(self, name):
                    return self.all.count(name)
                def __str__(self):
                    return f"{len(self.all)} of {self.room}"
                def names(self):
                    return sorted(set(self.all))
                def emptied(self):
                    return Inventory(self.room)
        """,
        "a_dict": """
            class Inventory(dict):
                def __init__(self, room):
                    self.room = room
                def __missing__(self, name):
                    return 0
                def add(self, name, count=1):
                    if sum(self.values()) + count > self.room:
                        return False
                    self[name] += count
                    return True
                def remove(self, name, count):
                    left = self.pop(name)
                    if left != count:
                        self[name] = left if left < count else left - count
                    if left < count:
                        raise ValueError
                def __str__(self):
                    return f"{sum(self.values())} of {self.room}"
                def names(self):
                    return sorted(self, reverse=True)
                def emptied(self):
                    return Inventory(self.room)
        """,
    },
    {
        "keeps_zeros": ("        if not self.stock[name]:\n            del self.stock[name]\n", ""),
        "never_full": ("count > self.room", "count >= self.room"),
        "overwrites": ("self[name] + count", "count"),
        "room_per_name": ("if sum(self.stock.values()) + count", "if self[name] + count"),
        "looking_adds": ("self.stock.get(name, 0)", "self.stock.setdefault(name, 0)"),
        "empties_itself": ("return Inventory(self.room)", "self.stock.clear()\n        return self"),
        "loses_room": ("return Inventory(self.room)", "return Inventory(10)"),
    },
)

PROBLEMS = {"account": ACCOUNT, "stack": STACK, "cache": CACHE, "statistics": STATISTICS, "inventory": INVENTORY}
