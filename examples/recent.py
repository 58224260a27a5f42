class Recent:
    def __init__(self, capacity):
        self.capacity, self.newest_first = capacity, []

    def add(self, item):
        others = [other for other in self.newest_first if other != item]
        self.newest_first = [item, *others][: self.capacity]

    def items(self):
        return self.newest_first


def add_each(Recent, capacity, added):
    recent, seen = Recent(capacity), []
    for item in added:
        recent.add(item)
        seen.append(list(recent.items()))
    return seen
