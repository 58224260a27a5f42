cents = int(input("Cents: "))
for name, worth in [("quarters", 25), ("dimes", 10), ("nickels", 5), ("pennies", 1)]:
    count, cents = divmod(cents, worth)
    print(f"{name}: {count}")
