"""GEARS (Roohani et al. 2023), run offline on cells of our choice, with its tutorial's settings."""

import pickle
import tempfile
import warnings
from contextlib import chdir, redirect_stderr
from io import StringIO
from multiprocessing.pool import ThreadPool
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import scipy.sparse as sp
import torch
from anndata import AnnData


def go_terms(path: Path) -> dict[str, set[str]]:
    "Each gene's GO terms, from a table with a term in each row."
    terms = pd.read_csv(path, sep="\t", index_col="go_id").gene_symbols.str.split("|").explode()
    return {gene: set(ids) for gene, ids in terms.groupby(terms).groups.items()}


def _condition(genotype: str) -> str:
    "GEARS's spelling of a genotype."
    return "ctrl" if genotype == "control" else genotype if "+" in genotype else f"{genotype}+ctrl"


def run_gears(
    cells: AnnData,  # Logged; `obs["genotype"]` has `control`, `A` or `A+B`
    split: pd.Series,  # Each genotype's part: `train`, `val` or `test`
    terms: dict[str, set[str]],
    epochs: int = 15,
) -> pd.DataFrame:
    "Prepare the cells, train, and predict the change in each test genotype."
    from gears import GEARS, PertData

    obs = pd.DataFrame({"condition": cells.obs.genotype.astype(str).map(_condition)})
    var = pd.DataFrame({"gene_name": cells.var_names}, index=cells.var_names.rename(None))
    adata = AnnData(sp.csr_matrix(cells.X), obs.assign(cell_type="one line"), var)
    parts = {
        part: list(map(_condition, rows)) for part, rows in split.groupby(split).groups.items()
    }
    parts["train"].append("ctrl")
    tested = split.index[split == "test"]
    np.random.seed(0), torch.manual_seed(0)  # noqa: NPY002
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        redirect_stderr(StringIO()),
        warnings.catch_warnings(action="ignore"),
        mock.patch("gears.utils.Pool", lambda workers: ThreadPool(1)),  # It would start 25
        mock.patch.object(pd.Series, "nonzero", lambda x: x.to_numpy().nonzero(), create=True),
    ):
        Path("data").mkdir()
        Path("data/gene2go_all.pkl").write_bytes(pickle.dumps(terms))  # So that it fetches nothing
        Path("split.pkl").write_bytes(pickle.dumps(parts))
        data = PertData("data", default_pert_graph=False)
        data.new_data_process("cells", adata)
        data.prepare_split("custom", split_dict_path="split.pkl")
        data.get_dataloader(batch_size=32, test_batch_size=128)
        model = GEARS(data, device="cpu")
        model.model_initialize(hidden_size=64)
        model.train(epochs)
        predicted = model.predict([genotype.split("+") for genotype in tested])
    levels = pd.DataFrame(predicted.values(), tested, cells.var_names)
    return levels - model.ctrl_expression.numpy()
