"""Compare the top picks of `suggest` with the truth, for the benchmark of picks."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from campaigns import fit_measured, load
from cellmask import Study, fit, keep_mask, simulate_cell

NOISE, PICKS = 0.03, 200


def true_fitness(cell, genotypes: Iterable[str]) -> np.ndarray:
    "Without noise."
    ids = [[cell.genes.index(gene) for gene in each.split("+")] for each in genotypes]
    return cell.fitness(keep_mask(ids, len(cell.genes))).numpy().astype(float)


def sample(cell, size: int, count: int, rng: np.random.Generator) -> pd.DataFrame:
    "Measurements of random genotypes of one size."
    every = list(combinations(cell.genes, size))
    names = ["+".join(every[k]) for k in rng.permutation(len(every))[:count]]
    values = true_fitness(cell, names) + rng.normal(0, NOISE, len(names))
    return pd.DataFrame({"genotype": names, "fitness": values})


def judged(study: Study, plate: pd.DataFrame, value: np.ndarray, effect: np.ndarray) -> dict:
    "The coverage and the width of the picks' intervals, and of plain conformal ones."
    plain = Study(replace(study._result, adjustments=None))
    test, plain_test = (x.predictions.query("split == 'test'") for x in (study, plain))
    conformal = plain.predict(plate.genotype.tolist())
    return {
        "value": np.mean((plate.low <= value) & (value <= plate.high)),
        "interaction": np.mean(
            (plate.interaction_low <= effect) & (effect <= plate.interaction_high)
        ),
        "width": np.mean(plate.high - plate.low),
        "plain value": np.mean((conformal.low <= value) & (value <= conformal.high)),
        "plain width": np.mean(conformal.high - conformal.low),
        "least width": np.ptp(np.quantile(value - plate.predicted, [0.075, 0.925])),
        "test width": np.mean(test.high - test.low),
        "plain test width": np.mean(plain_test.high - plain_test.low),
    }


def on_k562(seed: int) -> dict:
    "From all singles and 896 random pairs. The screen has measured every pick."
    screen = load("K562")
    table = pd.concat([screen.given, screen.candidates.sample(896, random_state=seed)])
    plate = (study := fit_measured("K562", table, seed)).suggest(PICKS)
    value = screen.candidates[plate.genotype].to_numpy()
    return judged(study, plate, value, value - (plate.predicted - plate.interaction))


def on_a_simulated_cell(seed: int) -> dict:
    "From the singles of 150 genes and 1,000 random pairs."
    cell, rng = simulate_cell(150, seed=seed), np.random.default_rng(seed)
    table = pd.concat([sample(cell, 1, 150, rng), sample(cell, 2, 1000, rng)])
    options = {"annotations": cell.annotations(), "seed": seed, "refit": True, "verbose": False}
    plate = (study := fit(cell.graph, table, **options)).suggest(PICKS)
    value = (true_fitness(cell, plate.genotype) + rng.normal(0, NOISE, PICKS)).clip(0)
    first, second = (true_fitness(cell, plate.genotype.str.split("+").str[k]) for k in (0, 1))
    return judged(study, plate, value, value - first * second)


def top_triples(seed: int, measured: int) -> dict:
    "The 96 sickest triples of 60 genes, from 400 pairs and so many triples."
    cell, rng = simulate_cell(60, seed=seed), np.random.default_rng(seed)
    table = cell.table(pairs=400, seed=seed)
    table = pd.concat([table, sample(cell, 3, measured, rng)]) if measured else table
    study = fit(cell.graph, table, seed=seed, refit=True, verbose=False)
    with warnings.catch_warnings(action="ignore"):  # Without triples, they are extrapolated
        plate = study.suggest(96, size=3, by="value")
    truth = true_fitness(cell, plate.genotype)
    return {
        "predicted": plate.predicted.mean(),
        "true": truth.mean(),
        "mean absolute error": np.mean(abs(plate.predicted - truth)),
        "covered": np.mean((plate.low <= truth) & (truth <= plate.high)),
    }
