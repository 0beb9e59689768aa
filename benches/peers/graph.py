"""Every row's top K by Jaccard in two native libraries. Jaccard needs one count a pair, EJNR two."""

import numpy as np
import scipy.sparse as sp
import similaripy
import simsimd
from timing import answer, time

# Queries go in chunks, which bounds memory and keeps the distances in cache for the selection.
CHUNK = 256
# Past this many rows, evenly spaced ones are timed and the time is scaled up.
SAMPLE_ABOVE = 10_000


def with_similaripy(matrix, queries, k):
    rows = None if len(queries) == matrix.shape[0] else queries
    options = {"verbose": False, "num_threads": 1, "format_output": "csr"}
    return similaripy.jaccard(matrix, k=k, binary=True, target_rows=rows, **options)


def pack(matrix):
    """A row of bits for each row, padded to whole 64-bit words."""
    bits = np.zeros((matrix.shape[0], -(-matrix.shape[1] // 64) * 64), bool)
    bits[matrix.nonzero()] = True
    return np.packbits(bits, axis=1)


def with_simsimd(bits, queries, k):
    lists = []
    for start in range(0, len(queries), CHUNK):
        chunk = bits[queries[start : start + CHUNK]]
        distances = np.asarray(
            simsimd.cdist(chunk, bits, metric="jaccard", dtype="bin8", out_dtype="float32")
        )
        top = np.argpartition(distances, k - 1, axis=1)[:, :k]
        order = np.argsort(np.take_along_axis(distances, top, axis=1), axis=1)
        lists.append(np.take_along_axis(top, order, axis=1))
    return lists


def measure(pairs, cases):
    """`pairs` is a file of (user, item) as 32-bit indexes. Making the peers' input is not timed."""
    users, items = np.fromfile(pairs, np.uint32).reshape(-1, 2).T
    by_user = sp.csr_array((np.ones(len(users), np.float32), (users, items)))
    results = []
    for case in cases:
        matrix = by_user if case["of"] == "users" else by_user.T.tocsr()
        rows = matrix.shape[0]
        # A row is its own nearest neighbor here, so it takes one more for K others.
        k = min(case["k"] + 1, rows)
        queries = np.linspace(0, rows - 1, rows if rows <= SAMPLE_ABOVE else 4 * CHUNK).astype(np.int32)
        bits, scale = pack(matrix), rows / len(queries)
        results.append(
            {
                "similaripy": scale * time(lambda: with_similaripy(matrix, queries, k)),
                "simsimd": scale * time(lambda: with_simsimd(bits, queries, k)),
                "sampled": scale > 1,
            }
        )
    return results


answer(measure)
