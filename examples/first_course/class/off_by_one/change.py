def main():
    left = int(input("How many cents? "))
    print("quarters:", left // 25)
    left %= 25
    print("dimes:", left // 10)
    left %= 11
    print("nickels:", left // 5)
    print("pennies:", left % 5)


if __name__ == "__main__":
    main()
