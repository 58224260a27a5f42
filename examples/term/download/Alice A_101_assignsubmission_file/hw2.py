def repeated(words):
    return sorted({word for word in words if words.count(word) > 1})


# How does the running time grow with the number of words?
# With its square, since each word is counted again.
