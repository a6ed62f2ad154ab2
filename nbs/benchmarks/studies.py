"""The real studies of the accuracy benchmark, and how to fit one."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd

from cellmask import Study, fetch_dataset, fit
from cellmask.core.testing import real_data
from cellmask.io.inputs import Inputs
from cellmask.study.reading import read_study
from harness import cached

MUTANT_EVIDENCE = ("IMP", "IGI")


def yeast(**changes) -> dict:
    "The yeast study with its annotations."
    return fetch_dataset("yeast-annotated") | changes


def without_phenotypes(study: dict) -> dict:
    "The study without the annotations that may state what a mutant does."
    annotations = {k: v for k, v in study["annotations"].items() if k != "descriptions"}
    return study | {"annotations": annotations, "drop_evidence": MUTANT_EVIDENCE}


def essential_genes() -> dict:
    "Each gene that STRING lists, and whether Giaever et al. found it essential."
    listed = pd.read_csv(real_data("yeast/Essential_ORFs.txt"), sep="\t").ORF_name.str.strip()
    genes = pd.read_csv(real_data("yeast/4932.protein.info.v12.0.txt.gz"), sep="\t").iloc[:, 0]
    genes = genes.str.removeprefix("4932.")
    return yeast(table=pd.DataFrame({"gene": genes, "essential": genes.isin(listed)}))


def flux_cone_split() -> dict:
    "The metabolic genes of Merzbacher et al., in whose file 0 means essential."
    rows = pd.read_csv(real_data("yeast/yeast_essentiality_test_split.csv")).dropna()
    table = pd.DataFrame({"gene": rows.knockout, "essential": rows.essential == 0})
    return yeast(table=table[rows.test == 0], test_table=table[rows.test == 1])


def k562(**changes) -> dict:
    "The screen of Horlbeck et al., of whose pairs `fit_case` takes a sample."
    return fetch_dataset("k562-pairs") | {"split": "pairs"} | changes


def plasma_membrane(split: str) -> dict:
    "The E-MAP of Aguilar et al."
    return yeast(table=real_data("yeast/plasma.gi"), target_kind="interaction", split=split)


def trigenic(column: int, kind: str) -> dict:
    "Double and triple mutants from SGA_Public."
    table = real_data("yeast/scored_triple_test_small_trigenic.txt")
    return fetch_dataset("yeast") | {"table": table, "target": column, "target_kind": kind}


class Case(NamedTuple):
    "One row of the accuracy benchmark."

    arguments: Callable[[], dict]
    score: str = "pearson"
    splits: int = 5
    pairs: int | None = None  # Train on all singles and so many pairs, and test on the others


CASES = {
    "Yeast": Case(yeast),
    "Yeast, no phenotypes": Case(lambda: without_phenotypes(yeast())),
    "Yeast, networks alone": Case(lambda: fetch_dataset("yeast")),
    "DNA repair": Case(lambda: fetch_dataset("dna-repair")),
    "14 conditions": Case(
        lambda: yeast(table=real_data("yeast/costanzo_andrews_2021_value.txt"), all_targets=True)
    ),
    "Essential genes": Case(essential_genes, "auroc"),
    "Essential genes, no phenotypes": Case(lambda: without_phenotypes(essential_genes()), "auroc"),
    "Flux Cone split": Case(flux_cone_split, "auroc"),
    "Flux Cone split, no phenotypes": Case(lambda: without_phenotypes(flux_cone_split()), "auroc"),
    "K562, 896 pairs": Case(k562, "rmse", pairs=896),
    "K562, 4,480 pairs": Case(k562, "rmse", 2, 4480),
    "K562 interactions, 400 pairs": Case(
        lambda: k562(table=real_data("human/K562_GI_scores.csv"), target_kind="interaction"),
        pairs=400,
    ),
    "E-MAP, unseen pairs": Case(lambda: plasma_membrane("pairs")),
    "E-MAP, unseen genes": Case(lambda: plasma_membrane("genes")),
    "Triples, fitness": Case(lambda: trigenic(5, "fitness"), splits=1),
    "Triples, interactions": Case(lambda: trigenic(3, "interaction"), splits=1),
}


@cache
def inputs_of(name: str) -> Inputs:
    "A case's files, as `fit` reads them."
    return read_study(CASES[name].arguments())


def fit_read(inputs: Inputs, **arguments) -> Study:
    "The public `fit`, on files that have been read before."
    with warnings.catch_warnings(action="ignore"):
        with patch("cellmask.study.fitting.read_study", return_value=inputs):
            return fit(**arguments, verbose=False)


def fit_case(name: str, seed: int, **options) -> Study:
    "One split of a case."
    case, inputs = CASES[name], inputs_of(name)
    if case.pairs:
        sizes = np.diff(inputs.genotypes.indptr)
        test = np.random.default_rng(seed).permutation(np.flatnonzero(sizes == 2))[case.pairs :]
        inputs = replace(inputs, given_test=np.isin(np.arange(len(sizes)), test))
    return fit_read(inputs, **case.arguments(), seed=seed, **options)


def metrics_of(name: str, seed: int) -> dict:
    "Its scores."
    return cached(f"accuracy-{name}-{seed}", lambda: dict(fit_case(name, seed).metrics))
