"""Replay a published screen round by round, for the campaign benchmark."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import normalize, scale

from cellmask import Study, fetch_dataset
from cellmask.core.genotypes import from_matrix, join_names
from cellmask.core.testing import real_data
from cellmask.io.inputs import Inputs, read_inputs
from cellmask.models.relations import relations_of
from harness import cached
from studies import fit_read

ROUNDS = 5


@dataclass
class Screen:
    "A table in which every candidate's answer is known."

    candidates: pd.Series  # The values, by genotype
    given: pd.Series  # What is measured before the first round
    hits: set[str]
    batch: int
    want: str
    inputs: Inputs  # All of it, with the networks and annotations
    rows: pd.Index  # The genotypes of `inputs`


@cache
def knowledge() -> dict:
    "The human networks and annotations, as arguments of `fit`."
    return {key: fetch_dataset("ifng")[key] for key in ("networks", "annotations")}


@cache
def load(name: str) -> Screen:
    "The screen `IFNG`, `Sanchez21_down` or `K562`."
    file = "horlbeck_k562_gamma.csv" if name == "K562" else f"ground_truth_{name}.csv"
    inputs = read_inputs(table=real_data(f"human/{file}"), **knowledge())
    genotypes = from_matrix(inputs.genotypes)
    values = pd.Series(inputs.measured, join_names(genotypes, inputs.resolver.names))
    if name == "K562":
        pairs, given = values[genotypes.counts == 2], values[genotypes.counts < 2]
        hits = set(pairs.nsmallest(200).index)
        return Screen(pairs, given, hits, 500, "low", inputs, values.index)
    listed = pd.read_csv(real_data(f"human/{file}")).iloc[:, 0]  # Seeds shuffle the file's order
    genes, want = values[listed[listed.isin(values.index)]], "extreme" if name == "IFNG" else "low"
    hits = set(np.load(real_data(f"human/topmovers_{name}.npy")))
    return Screen(genes, genes[:0], hits, 128, want, inputs, values.index)


def replay(name: str, seed: int, choose: Callable) -> dict:
    "Hits after each round, and the CPU seconds of each choice. The first round is random."
    screen = load(name)
    values = screen.candidates.sample(frac=1, random_state=seed)
    chosen, seconds = list(values.index[: screen.batch]), []

    def next_batch() -> tuple[list[str], float]:
        table = pd.concat([screen.given, values[chosen]])
        left, began = list(values.index.drop(chosen)), time.process_time()
        return choose(name, table, left, seed), time.process_time() - began

    for number in range(2, ROUNDS + 1):
        batch, spent = cached(f"campaign-{name}-{choose.__name__}-{seed}-{number}", next_batch)
        chosen += batch
        seconds.append(spent)
    assert len(set(chosen)) == ROUNDS * screen.batch
    found = np.cumsum([genotype in screen.hits for genotype in chosen])
    return {"hits": found[screen.batch - 1 :: screen.batch].tolist(), "seconds": seconds}


def at_random(name: str, table: pd.Series, left: list[str], seed: int) -> list[str]:
    "The next rows of the shuffled table."
    return left[: load(name).batch]


def fit_measured(name: str, table: pd.Series, seed: int) -> Study:
    "The public `fit`, on those rows of the screen that have been measured."
    screen = load(name)
    rows, whole = np.sort(screen.rows.get_indexer(table.index)), screen.inputs
    measured = replace(whole, genotypes=whole.genotypes[rows], y=whole.y[rows], se=None, n=None)
    return fit_read(measured, **knowledge(), table=name, seed=seed, refit=True)


def by_cellmask(name: str, table: pd.Series, left: list[str], seed: int) -> list[str]:
    "The public `fit` and `suggest`, with their defaults."
    screen, study = load(name), fit_measured(name, table, seed)
    with warnings.catch_warnings(action="ignore"):  # The first rounds barely beat the mean
        plate = study.suggest(screen.batch, want=screen.want, by="value", among=left)
    return plate.genotype.tolist()


@cache
def _features(name: str) -> tuple[pd.Index, sp.csr_array]:
    "Rows whose products are a sum of cosine kernels, with the text's twice, and of log degrees."
    screen = load(name)
    genes = pd.Index(
        sorted({gene for genotype in screen.candidates.index for gene in genotype.split("+")})
    )
    inputs = screen.inputs
    size = len(inputs.resolver) + 1
    links = [relation.strength() for relation in relations_of(inputs.graph, size)]
    parts = [normalize(x + sp.eye_array(size)) for x in links]
    parts += [x * (2**0.5 if key.startswith("text") else 1) for key, x in inputs.knowledge.items()]
    degrees = scale(np.log1p([np.diff(x.indptr) for x in [*links, *inputs.knowledge.values()]]).T)
    rows = sp.hstack([*parts, degrees / 3], format="csr") / len(parts) ** 0.5
    ids = [inputs.resolver.gene_id(gene) for gene in genes]
    return genes, sp.csr_array(rows[ids])


def _dual(kernel: np.ndarray, y: np.ndarray) -> np.ndarray:
    "A kernel ridge's coefficients, with the penalty of least leave-one-out error."
    values, vectors = np.linalg.eigh(kernel)
    penalties = np.logspace(-1.5, 2, 8)[:, None] * values.mean()
    inverse = 1 / (values + penalties)
    duals = inverse * (y @ vectors) @ vectors.T
    return duals[np.square(duals / (inverse @ vectors.T**2)).sum(1).argmin()]


def by_kernel_ridge(name: str, table: pd.Series, left: list[str], seed: int) -> list[str]:
    "The most extreme predictions of a kernel ridge on the same inputs."
    screen, (genes, rows) = load(name), _features(name)
    if name != "K562":
        seen, centre = rows[genes.get_indexer(table.index)], table.mean()
        dual = _dual((seen @ seen.T).toarray(), table.to_numpy() - centre)
        predicted = (rows @ (seen.T @ dual))[genes.get_indexer(left)]
    else:  # A curve through the singles, and a pair kernel on what it leaves
        single, pairs = table[genes].to_numpy(), table[table.index.str.contains("+", regex=False)]
        (a, b), (c, d) = (
            genes.get_indexer("+".join(x).split("+")).reshape(-1, 2).T for x in (pairs.index, left)
        )

        def terms(a, b):
            return np.c_[single[a] + single[b], single[a] * single[b], abs(single[a] - single[b])]

        curve = RidgeCV((1e-4, 1e-2, 1)).fit(terms(a, b), pairs)
        near = np.exp(-(np.subtract.outer(single, single) ** 2) / (2 * single.var()))
        k = 1 + np.eye(len(genes)) + (rows @ rows.T).toarray() + near
        kernel = k[np.ix_(a, a)] * k[np.ix_(b, b)] + k[np.ix_(a, b)] * k[np.ix_(b, a)]
        dual = _dual(kernel, pairs.to_numpy() - curve.predict(terms(a, b)))
        half = k[:, a] * dual @ k[b]
        predicted = curve.predict(terms(c, d)) + (half + half.T)[c, d]
    order = np.argsort(-abs(predicted) if screen.want == "extreme" else predicted, kind="stable")
    return [left[i] for i in order[: screen.batch]]
