"""Fitting, and then listing every user's top ten, in implicit and LensKit."""

import os

os.environ.update(LK_NUM_PROCS="1", LK_NUM_THREADS="1", LK_NUM_BACKEND_THREADS="1")

import numpy as np
import pandas as pd
import scipy.sparse as sp
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import CosineRecommender
from lenskit import batch, topn_pipeline
from lenskit.data import from_interactions_df
from lenskit.knn import ItemKNNScorer
from timing import answer, time

# LensKit lists for this many evenly spaced users, and its time is scaled up to all.
LENSKIT_USERS = 500
# ALS lists for users in chunks, which keeps their scores in cache.
CHUNK = 256


def with_implicit(make, matrix):
    models = []

    def fit():
        models[:] = [make()]
        models[0].fit(matrix, show_progress=False)

    def lists():
        for start in range(0, matrix.shape[0], CHUNK):
            users = np.arange(start, min(start + CHUNK, matrix.shape[0]))
            models[0].recommend(users, matrix[users], N=10)

    return {"fit": time(fit), "lists": time(lists)}


def with_lenskit(users, items):
    data = from_interactions_df(pd.DataFrame({"user_id": users, "item_id": items}))
    pipelines = []

    def fit():
        scorer = ItemKNNScorer(max_nbrs=100, save_nbrs=100, feedback="implicit")
        pipelines[:] = [topn_pipeline(scorer)]
        pipelines[0].train(data)

    sample = np.linspace(0, users.max(), LENSKIT_USERS).astype(int).tolist()
    fitting = time(fit)
    lists = time(lambda: batch.recommend(pipelines[0], sample, 10, n_jobs=1))
    return {"fit": fitting, "lists": lists * (int(users.max()) + 1) / len(sample)}


def measure(pairs):
    """`pairs` is a file of (user, item) as 32-bit indexes. Making the peers' input is not timed."""
    users, items = np.fromfile(pairs, np.int32).reshape(-1, 2).T
    matrix = sp.csr_matrix((np.ones(len(users), np.float32), (users, items)))
    doubles = matrix.astype(np.float64)
    return {
        "implicit cosine": with_implicit(lambda: CosineRecommender(K=100, num_threads=1), doubles),
        "implicit ALS": with_implicit(lambda: AlternatingLeastSquares(64, num_threads=1), matrix),
        "LensKit item kNN": with_lenskit(users, items),
    }


answer(measure)
