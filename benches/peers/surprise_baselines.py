"""Surprise's KNNBasic and SVD, each run once: they take seconds to minutes."""

from time import perf_counter

import surprise
from timing import answer

READER = surprise.Reader(line_format="user item rating", sep=",")


def timed(work):
    start = perf_counter()
    result = work()
    return result, (perf_counter() - start) * 1000


def knn(similarity, k):
    return surprise.KNNBasic(k=k, sim_options={"name": similarity}, verbose=False)


def mae(predictions):
    return surprise.accuracy.mae(predictions, verbose=False)


def run(everything, train, test, k, factors, epochs):
    everything, train, test = (
        surprise.Dataset.load_from_file(path, READER).build_full_trainset() for path in (everything, train, test)
    )
    test = test.build_testset()
    predictions, knn_ms = timed(lambda: knn("msd", k).fit(train).test(test))
    svd, svd_ms = timed(lambda: surprise.SVD(n_factors=factors, n_epochs=epochs, random_state=0).fit(train))
    return {
        "knn": {"ms": knn_ms, "mae": mae(predictions)},
        "svd": {"ms": svd_ms, "mae": mae(svd.test(test))},
        "fits": {name: timed(lambda: knn(name, k).fit(everything))[1] for name in ("msd", "cosine", "pearson")},
    }


answer(run)
