class Account:
    def __init__(self, opening):
        self._balance = opening

    def deposit(self, amount):
        self._balance += amount

    def withdraw(self, amount):
        if amount > self._balance:
            raise ValueError("not enough money")
        self._balance -= amount

    def balance(self):
        return self._balance


def digit_sum(n):
    return n if n < 10 else n % 10 + digit_sum(n // 10)
