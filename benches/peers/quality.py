"""The peers' RMSE and nDCG@10 on the splits of ../sections/quality.js, as in quality.json.

In each cell EASE and ALS keep the setting that does best on the test data, which flatters them.
"""

import implicit
import numpy as np
import surprise
from scipy.sparse import csr_matrix
from timing import answer


def rmse(train, test):
    stars = [row["rating"] for row in train]
    data = surprise.dataset.Dataset(surprise.Reader(rating_scale=(min(stars), max(stars))))
    trainset = data.construct_trainset([(r["user"], r["item"], r["rating"], None) for r in train])
    by_item = {"name": "pearson_baseline", "user_based": False}
    peers = {
        "bias": surprise.BaselineOnly(verbose=False),
        "svd": surprise.SVD(random_state=0),
        "item-knn-baseline": surprise.KNNBaseline(sim_options=by_item, verbose=False),
    }
    cases = [(row["user"], row["item"], row["rating"]) for row in test]
    return {
        name: surprise.accuracy.rmse(model.fit(trainset).test(cases), verbose=False)
        for name, model in peers.items()
    }


def scorers(likes):
    """Each peer's name, and a function from profiles' likes to scores."""
    yield "popular", np.zeros_like
    gram = likes.T @ likes
    for ridge in (100, 500, 2000):
        precision = np.linalg.inv(gram + np.diag(np.full(len(gram), ridge, "f4")))
        yield "ease", lambda shown: shown - shown @ precision / precision.diagonal()
    for factors, ridge in ((16, 5), (64, 20)):
        als = implicit.als.AlternatingLeastSquares(factors, ridge, alpha=2, random_state=0)
        als.fit(csr_matrix(likes), show_progress=False)
        yield "als", lambda shown: (
            als.recalculate_user(np.arange(len(shown)), csr_matrix(shown)) @ als.item_factors.T
        )


def ndcg(scores, shown, held_out):
    relevant = held_out > 3
    top = np.argsort(np.where(shown > 0, np.inf, -scores))[:, :10]
    discounts = 1 / np.log2(np.arange(10) + 2)
    gains = np.take_along_axis(relevant, top, 1) @ discounts
    ideals = (np.arange(10) < relevant.sum(1, keepdims=True)) @ discounts
    return float(np.mean(gains[ideals > 0] / ideals[ideals > 0]))


def measure(train, test, others, profiles, given):
    def numbered(rows, key):
        return {name: n for n, name in enumerate(dict.fromkeys(row[key] for row in rows))}

    items = numbered(train + test, "item")

    def matrix(rows, users):
        cells = np.zeros((len(users), len(items)), "f4")
        for row in rows:
            cells[users[row["user"]], items[row["item"]]] = row["rating"]
        return cells

    def visiting(part):
        guests = numbered([own[0] for own in profiles], "user")
        return matrix([row for own in profiles for row in own[part]], guests)

    users = numbered(train + test, "user")
    known = {"known": (matrix(train, users), matrix(test, users))}
    visitors = {f"given-{n}": (visiting(slice(n)), visiting(slice(n, None))) for n in given}
    result = {"rmse": rmse(train, test)}
    for rows, cases in ((train, known), (others, visitors)):
        likes = (matrix(rows, numbered(rows, "user")) > 3).astype("f4")
        for name, score in scorers(likes):
            for people, (shown, held_out) in cases.items():
                # Popularity breaks ties, such as those of a profile with no like.
                scores = score((shown > 3).astype("f4")) + 1e-9 * likes.sum(0)
                cell = result.setdefault(f"ndcg-{people}", {})
                cell[name] = max(cell.get(name, 0), ndcg(scores, shown, held_out))
    return result


answer(measure)
