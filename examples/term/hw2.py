from collections import Counter


def repeated(words):
    return sorted(word for word, count in Counter(words).items() if count > 1)
