"""The training loop, which keeps the epoch that does best on validation rows."""

from collections.abc import Callable
from copy import deepcopy
from math import ceil, inf
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from train.recipes.neural.networks import Network
from train.recipes.preparation import NO_CATEGORY

_LEARNING_RATE = 0.001
_PATIENCE = 2
# A small file is passed over several times an epoch, or ten epochs would teach nothing.
_FEWEST_UPDATES_AN_EPOCH = 25
_SCORING_BATCH = 512


class Rows(NamedTuple):
    """Numbered words and their labels."""

    words: Tensor
    abusive: Tensor
    category: Tensor


def fit(
    network: Network,
    train: Rows,
    validation: Rows,
    epochs: int,
    batch_size: int,
    report: Callable[[str], None],
) -> None:
    optimisers = [
        torch.optim.SparseAdam(network.embedding.parameters(), _LEARNING_RATE),
        torch.optim.Adam(
            [*network.reader.parameters(), *network.output.parameters()], _LEARNING_RATE
        ),
    ]
    rows = len(train.words)
    passes = ceil(_FEWEST_UPDATES_AN_EPOCH * batch_size / rows)
    best_loss, best_epoch, best_weights = inf, 0, network.state_dict()
    for epoch in range(1, epochs + 1):
        network.train()
        order = torch.cat([torch.randperm(rows) for _ in range(passes)])
        for batch in torch.split(order, batch_size):
            network.zero_grad()
            scores = network(train.words[batch])
            torch.autograd.backward(_loss(scores, train.abusive[batch], train.category[batch]))
            for optimiser in optimisers:
                optimiser.step()
        scores = predict(network, validation.words)
        loss = _loss(scores, validation.abusive, validation.category).item()
        report(f"Epoch {epoch} of at most {epochs}: validation loss {loss:.3f}")
        if loss < best_loss:
            best_loss, best_epoch, best_weights = loss, epoch, deepcopy(network.state_dict())
        elif epoch - best_epoch >= _PATIENCE:
            break
    network.load_state_dict(best_weights)


def predict(network: Network, words: Tensor) -> Tensor:
    network.eval()
    with torch.no_grad():
        return torch.cat([network(batch) for batch in torch.split(words, _SCORING_BATCH)])


def _loss(scores: Tensor, abusive: Tensor, category: Tensor) -> Tensor:
    """Give the mean of -log P(class), where a class is harmless or one category of abuse."""
    loss = binary_cross_entropy_with_logits(scores[:, 0], abusive.float())
    if scores.shape[1] == 1:
        return loss
    wrong_kind = cross_entropy(scores[:, 1:], category, ignore_index=NO_CATEGORY, reduction="none")
    return loss + wrong_kind.mean()
