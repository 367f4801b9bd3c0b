"""The second stage: a small two-way GRU over word vectors, which sees word order."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from classifiers.hashing import LONE_WORD_FEATURES
from train.batches import draw_batches
from train.dataset import Example
from train.recipes.rifq.features import Words, count_features
from train.recipes.rifq.network_graph import network_graph
from train.recipes.rifq.word_vectors import learn_words, starting_table
from train.targets import OUTPUTS, all_targets, target_weights

WIDTH = 64
EPOCHS = 4
BATCH = 64
LEARNING_RATE = 2e-3
TABLE_LEARNING_RATE = 0.1
FEATURE_DROPOUT = 0.3
SPELLING_DROPOUT = 0.1  # the chance that a word's letters are dropped, leaving only its tag
TAG_DROPOUT = 0.2
PERTURBATION = 0.4
TABLE_ROWS = 160_000

_TELLING_USE = 2  # uses in abusive rows or rows with signals count double when features are chosen
_LONGEST_TEXT = 56
_WARM_UP_STEPS = 100
_LENGTH_JITTER = 0.2
_SPELLING_SCALE = 0.25
_TAG_SCALE = 0.75


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.onward = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.backward = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.hidden = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.output = nn.Linear(2 * WIDTH, OUTPUTS)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """Score texts whose word vectors are given end to end."""
        steps = torch.arange(int(lengths.max()))
        real = steps < lengths[:, None]
        last = lengths.cumsum(0)[:, None] - 1
        back = (lengths[:, None] - 1 - steps) * real
        states = torch.cat(
            [self.onward(vectors[last - back])[0], self.backward(vectors[last - steps * real])[0]],
            2,
        )
        pooled = (states * real[:, :, None]).max(1).values.relu()
        pooled = functional.dropout(pooled, 0.2, self.training)
        scores: Tensor = self.output(pooled + self.hidden(pooled).relu())
        return scores


class Trainer:
    """Trains the network with Adam, and the feature table, a few rows a step, with Adagrad."""

    def __init__(self, rows: Sequence[Example], weights: NDArray[np.float64], seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        self.random = np.random.default_rng(seed)
        words = count_features(rows, slice(LONE_WORD_FEATURES))
        tags = count_features(rows, slice(1, LONE_WORD_FEATURES), letters=False).counts.indices
        telling = np.array([bool(row.abusive or row.signals) for row in rows])
        self.weights = weights
        self.features = _most_useful(words, np.where(telling, _TELLING_USE, 1) * weights)
        self.words = Words(words.counts[:, self.features], words.bounds)
        self.is_tag = np.isin(self.features, tags)
        self.scale = np.where(self.is_tag, _TAG_SCALE, _SPELLING_SCALE).astype(np.float32)
        self.lengths = np.minimum(np.diff(words.bounds), _LONGEST_TEXT)
        self.targets = torch.from_numpy(all_targets(rows))
        self.target_weights = torch.from_numpy(target_weights(rows))
        vectors = learn_words(rows, WIDTH, seed)
        self.table = torch.from_numpy(starting_table(vectors, self.features, self.scale))
        self.squared_gradients = torch.full((len(self.features), 1), 1e-8)
        self.network = _Network()
        self.optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=0.05, fused=True)

    def fit(self, report: Callable[[str], None]) -> None:
        steps, step = EPOCHS * self.weights.sum() / BATCH, 0
        for epoch in range(EPOCHS):
            report(f"Training the network, epoch {epoch + 1} of {EPOCHS}")
            for batch in draw_batches(
                self.weights, self.lengths, BATCH, _LENGTH_JITTER, self.random
            ):
                step += 1
                self._step(batch, min(1, step / _WARM_UP_STEPS) * max(0.02, 1 - step / steps))

    def graph(self) -> bytes:
        """Give a graph that scores abuse, each category and each signal."""
        parameters = {name: value.numpy() for name, value in self.network.state_dict().items()}
        return network_graph(self.features, self.table.numpy() * self.scale[:, None], parameters)

    def _step(self, batch: NDArray[np.int64], pace: float) -> None:
        counts, slots = self._thinned(batch)
        rows = self.table[slots]
        vectors = torch.from_numpy(counts @ rows.numpy()).requires_grad_()
        lengths = torch.from_numpy(self.lengths[batch])
        self.optimiser.zero_grad()
        self._backpropagate(vectors, lengths, batch)
        # Learn again from vectors nudged the worst way (Miyato et al.'s adversarial training).
        nudge = _unit_per_text(_gradient(vectors), lengths)
        self._backpropagate(vectors + PERTURBATION * nudge, lengths, batch)
        self.optimiser.param_groups[0]["lr"] = LEARNING_RATE * pace
        self.optimiser.step()
        gradient = torch.from_numpy(counts.T @ _gradient(vectors).numpy())
        squared = self.squared_gradients[slots] + gradient.square().mean(1, keepdim=True)
        self.squared_gradients[slots] = squared
        self.table[slots] = rows - TABLE_LEARNING_RATE * pace * gradient / squared.sqrt()

    def _thinned(self, batch: NDArray[np.int64]) -> tuple[sparse.csr_matrix, Tensor]:
        """Give a batch's words after dropout, over only the table rows that they use."""
        steps = np.arange(self.lengths[batch].max())
        real = steps < self.lengths[batch, None]
        counts = self.words.counts[(self.words.bounds[batch, None] + steps)[real]]
        by_word = np.repeat(self.random.random(counts.shape[0]), np.diff(counts.indptr))
        by_feature = self.random.random(counts.nnz) > FEATURE_DROPOUT
        spelling = (by_word > SPELLING_DROPOUT) * by_feature / (1 - FEATURE_DROPOUT)
        kept = np.where(self.is_tag[counts.indices], by_word < 1 - TAG_DROPOUT, spelling)
        counts.data *= kept * self.scale[counts.indices]
        counts.eliminate_zeros()
        slots, columns = np.unique(counts.indices, return_inverse=True)
        shape = (counts.shape[0], len(slots))
        compact = sparse.csr_matrix((counts.data, columns, counts.indptr), shape)
        return compact, torch.from_numpy(slots).long()

    def _backpropagate(self, vectors: Tensor, lengths: Tensor, batch: NDArray[np.int64]) -> None:
        loss = functional.binary_cross_entropy_with_logits(
            self.network(vectors, lengths),
            self.targets[batch],
            self.target_weights[batch],
            reduction="sum",
        )
        torch.autograd.backward(loss / len(batch))


def _most_useful(words: Words, row_weights: NDArray[np.float64]) -> NDArray[np.int64]:
    uses: NDArray[np.float64] = words.counts.T @ np.repeat(row_weights, np.diff(words.bounds))
    return np.sort(np.argsort(-uses, kind="stable")[: min(TABLE_ROWS, np.count_nonzero(uses))])


def _gradient(vectors: Tensor) -> Tensor:
    assert vectors.grad is not None
    return vectors.grad


def _unit_per_text(gradient: Tensor, lengths: Tensor) -> Tensor:
    texts = torch.repeat_interleave(lengths)
    squares = torch.zeros(len(lengths)).index_add(0, texts, gradient.square().sum(1))
    return gradient / (squares[texts, None].sqrt() + 1e-12)
