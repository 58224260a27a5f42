def standardize(X, epsilon):
    return (X - X.mean(axis=0)) / (X.std(axis=0) + epsilon)
