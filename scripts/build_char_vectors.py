"""Rebuild the table of character vectors that ships with vetner: the principal components of BERT's embeddings."""

import numpy as np

from vetner.features.characters import FIRST_ID
from vetner.training.config import load_config
from vetner.training.pretrained import load_bert
from vetner.training.vectors import SHIPPED_TABLE

SIZE = 128


def main() -> None:
    bert, alphabet = load_bert(load_config("bert-crf", values={"bert.layers": 1}), "")
    vectors = bert.model.get_input_embeddings().weight[bert.tokens[FIRST_ID:]].detach().numpy()
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    components = vectors @ np.linalg.svd(vectors, full_matrices=False).Vh[:SIZE].T
    table = np.round(components * 127 / np.abs(components).max()).astype(np.int8)
    np.savez_compressed(SHIPPED_TABLE, characters=list(alphabet), vectors=table)


if __name__ == "__main__":
    main()
