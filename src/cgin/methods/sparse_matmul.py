"""The product of a constant sparse matrix and a tensor, which is how messages are passed."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from cgin.problem.observed.pairs import as_matrix


class Sparse:
    """A constant n × n matrix, with `values` at the `cells` (row, column). `S @ X` has a gradient.

    Its transpose is sorted once. Autograd would sort it again at every step.
    """

    def __init__(self, cells: np.ndarray, values: np.ndarray, n: int, device: torch.device) -> None:
        matrix = as_matrix(cells.astype(np.int32), n, values.astype(np.float32))
        self.rows, self.columns = (
            [torch.as_tensor(a, device=device) for a in (m.indptr[:-1], m.indices, m.data)]
            for m in (matrix, matrix.tocsc())
        )

    def __matmul__(self, X: Tensor) -> Tensor:
        return _SparseProduct.apply(X, self)


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, X: Tensor, matrix: Sparse) -> Tensor:
        ctx.matrix = matrix
        return _sum_rows(X.detach(), *matrix.rows)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return _sum_rows(gradient, *ctx.matrix.columns), None


def _sum_rows(X: Tensor, starts: Tensor, indices: Tensor, weights: Tensor) -> Tensor:
    return embedding_bag(indices, X.contiguous(), starts, mode="sum", per_sample_weights=weights)
