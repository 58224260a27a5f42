def repeated(words):
    seen, again = set(), set()
    for word in words:
        (again if word in seen else seen).add(word)
    return sorted(again)


# How does the running time grow with the number of words?
# In proportion, apart from the sorting.
