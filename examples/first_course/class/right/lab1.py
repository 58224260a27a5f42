class Account:
    def __init__(self, opening):
        self.history = [opening]

    def deposit(self, amount):
        self.history.append(amount)

    def withdraw(self, amount):
        if self.balance() < amount:
            raise ValueError(amount)
        self.history.append(-amount)

    def balance(self):
        return sum(self.history)


def digit_sum(n):
    if n == 0:
        return 0
    rest, last = divmod(n, 10)
    return digit_sum(rest) + last
