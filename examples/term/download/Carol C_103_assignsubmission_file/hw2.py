def repeated(words):
    return [word for word in dict.fromkeys(words) if words.count(word) > 1]


# How does the running time grow with the number of words?
# It gets slower.
