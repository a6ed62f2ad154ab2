"""What each stored object is asked, both by the release that stored it and by the tests.

The answers are plain data. A question may be added, but never changed: fixtures hold its answer.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp
import torch
from sklearn.linear_model import Ridge
from torch_geometric.nn import GraphSAGE

import cellmask

GENOTYPES = ["WT", "SIM03", "SIM17", "SIM01+SIM02", "SIM05+SIM21", "SIM04+SIM09+SIM25", "NEW1"]
X = torch.arange(12.0).view(6, 2).sin()
KNOCKOUTS = [[], [0], [1, 3]]
MATRIX = sp.csr_array(np.arange(60.0).reshape(12, 5) % 4)
LINK_PARTS = ("support_pos", "support_neg", "query_pos", "query_neg", "x", "edge_attr")


def sage(inputs, outputs):
    return GraphSAGE(inputs, 4, 2, outputs)


def own_model(name):
    "The model that a run folder needs to be given, since it holds no code."
    if name == "network":
        return cellmask.NetworkModel(sage, max_epochs=3)
    return cellmask.EstimatorModel(Ridge()) if name == "estimator" else None


def sparse_loader(**options):
    return cellmask.SparseLoader(MATRIX, np.arange(12) % 3, 4, True, seed=1, **options)


def plain(value):
    "Tensors, arrays and tables as lists and dictionaries, with `None` for a missing number."
    if isinstance(value, torch.Tensor):
        value = value.detach().to_dense().numpy()
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("list")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if value != value else value


def of_study(study):
    target = {"target": next(iter(study.metrics.get("targets", [None])))}
    predicted = study.predict(GENOTYPES + ["ABC3"])
    rows = study.predictions
    return {
        "predict": predicted.drop(columns=["low", "high", "uncertainty"]),
        "intervals": predicted[["low", "high", "uncertainty"]],
        "predictions": rows[["genotype", "split", "measured", "predicted"]][::7],
        "singles": study.screen(**target).sort_values("genotype").predicted.to_numpy(),
        "partners": study.screen("SIM07", **target).sort_values("genotype").predicted.to_numpy(),
        "metrics": dict(study.metrics),
        "links": {key[1]: links.edge_index.shape[1] for key, links in study.graph.edge_items()},
    }


def of_explanations(study):
    target = {"target": next(iter(study.metrics.get("targets", [None])))}
    effects = {by: study.explain("SIM03", by, **target).effect for by in ("neighbour", "relation")}
    found = {by: np.sort(effect) for by, effect in effects.items()}
    return found | {"embeddings": study.embeddings().to_numpy()[:3, :4]}


def of_profiles(study):
    profiles = study.profiles(GENOTYPES)
    return [list(profiles.var_names), profiles.X, profiles.layers["low"], profiles.layers["high"]]


def of_task(task):
    relations = {each.name: each.strength().toarray().sum(0) for each in task.relations}
    column, genes = task.column(0), task.genotypes.genes
    return [genes, column.y, column.train, column.val, task.kinds, task.num_genes, relations]


def of_links(task):
    return {part: getattr(task, part) for part in LINK_PARTS}


def of_object(name, value, graph, genotypes):
    "The answer of one pickled object. The kind of question is the first word of its name."
    keep = cellmask.keep_mask(KNOCKOUTS, 6)
    questions = {
        "study": lambda: of_study(value),
        "metrics": lambda: [value.table().reset_index(), dict(value)],
        "cell": lambda: [value.genes, value.table(pairs=5), value.annotations()[:5]],
        "networks": lambda: [value["gene"].names, [x.edge_index for x in value.edge_stores]],
        "unfitted": lambda: value.config(),
        "fitted": lambda: [value.config(), value.predict(genotypes).mean],
        "task": lambda: of_task(value),
        "prediction": lambda: value._asdict(),
        "genotypes": lambda: list(value),
        "graph": lambda: [value.edge_index, value.aggregate(X, keep)],
        "masked": lambda: value(X, graph, keep),
        "hetero": lambda: value(X, {("gene", "binds", "gene"): graph}, keep),
        "generator": lambda: value.generate_batch_masks(KNOCKOUTS, 3),
        "reactions": lambda: value(KNOCKOUTS),
        "local": lambda: value(X, KNOCKOUTS),
        "tuple": lambda: value,
        "knockouts": lambda: [(list(rows), labels) for rows, labels in value],
        "loader": lambda: list(value),
        "state": lambda: [(loader := sparse_loader()).load_state_dict(value), list(loader)],
        "dataset": lambda: [len(value), value[5]],
        "linear": lambda: value(torch.ones(2, 5).to_sparse_csr()),
        "tasks": lambda: [of_links(value[i]) for i in range(len(value))],
        "links": lambda: of_links(value),
        "items": lambda: value[0],
        "loss": lambda: value(X, X.flip(0).abs()),
    }
    return plain(questions[name.split("_")[0]]())
