"""How long Surprise's SVD takes to fit, with its default settings."""

import surprise
from timing import answer, time


def fit(path):
    reader = surprise.Reader(line_format="user item rating", sep=",")
    trainset = surprise.Dataset.load_from_file(path, reader).build_full_trainset()
    return time(lambda: surprise.SVD(random_state=0).fit(trainset))


answer(fit)
