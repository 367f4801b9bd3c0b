"""The dissertation's networks, from word numbers to scores."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from train.recipes.preparation import NO_EVIDENCE

_DROPOUT = 0.5
_LEAST_SHARE = 1e-3


class _Convolutions(nn.Module):
    width = 50

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(dimensions, 100, size) for size in (2, 3, 4))
        self.dense = nn.Sequential(nn.ReLU(), nn.Linear(300, self.width), nn.ReLU())

    def forward(self, vectors: Tensor, _padding: Tensor) -> Tensor:
        channels = vectors.transpose(1, 2)
        pooled = torch.cat([each(channels).amax(dim=2) for each in self.filters], dim=1)
        summary: Tensor = self.dense(pooled)
        return summary


class _Recurrence(nn.Module):
    def __init__(
        self, dimensions: int, cell: type[nn.LSTM | nn.GRU], both_ways: bool = False
    ) -> None:
        super().__init__()
        self.cell = cell(dimensions, 16, batch_first=True, bidirectional=both_ways)
        self.width = self.cell.hidden_size * (1 + both_ways)

    def forward(self, vectors: Tensor, padding: Tensor) -> Tensor:
        states: Tensor = self.cell(vectors)[0]
        forwards = states[:, -1, : self.cell.hidden_size]
        if not self.cell.bidirectional:
            return forwards
        # Reading backwards ends at the first word, before the padding wears the state away.
        first_word = (~padding).long().cumsum(dim=1) == 1
        backwards = (states[:, :, self.cell.hidden_size :] * first_word[:, :, None]).sum(dim=1)
        return torch.cat([forwards, backwards], dim=1)


class _ConvolutionThenRecurrence(nn.Module):
    width = 64

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.filters = nn.Sequential(
            nn.Conv1d(dimensions, 64, 5, padding=2), nn.ReLU(), nn.MaxPool1d(2)
        )
        self.cell = nn.LSTM(64, self.width, batch_first=True)

    def forward(self, vectors: Tensor, _padding: Tensor) -> Tensor:
        states: Tensor = self.cell(self.filters(vectors.transpose(1, 2)).transpose(1, 2))[0]
        return states[:, -1]


_Reader = _Convolutions | _Recurrence | _ConvolutionThenRecurrence
READERS: dict[str, Callable[[int], _Reader]] = {
    "cnn": _Convolutions,
    "lstm": partial(_Recurrence, cell=nn.LSTM),
    "bilstm": partial(_Recurrence, cell=nn.LSTM, both_ways=True),
    "gru": partial(_Recurrence, cell=nn.GRU),
    "cnn-lstm": _ConvolutionThenRecurrence,
}


class Network(nn.Module):
    """Gives a row for each text: a score of abuse, then one for each category."""

    def __init__(self, name: str, vectors: Tensor, categories: int) -> None:
        super().__init__()
        words, dimensions = vectors.shape
        self.embedding = nn.Embedding(words, dimensions, padding_idx=0, sparse=True)
        self.embedding.weight.data.copy_(vectors)
        self.reader = READERS[name](dimensions)
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(self.reader.width, 1 + categories)

    def forward(self, words: Tensor) -> Tensor:
        scores: Tensor = self.output(self.dropout(self.reader(self.embedding(words), words == 0)))
        return scores


class Calibrated(nn.Module):
    """A trained network whose scores have become the log-odds that a stage gives."""

    def __init__(self, network: Network, slope: float, intercept: float, sharpness: float) -> None:
        super().__init__()
        self.network = network
        self.slope, self.intercept, self.sharpness = slope, intercept, sharpness

    def forward(self, words: Tensor) -> Tensor:
        scores = self.network(words)
        known = words[:, -1:] > 0
        abuse = torch.where(known, self.slope * scores[:, :1] + self.intercept, NO_EVIDENCE)
        if self.network.output.out_features == 1:
            return abuse
        shares = (self.sharpness * scores[:, 1:]).softmax(dim=1)
        return torch.cat([abuse, shares.logit(_LEAST_SHARE)], dim=1)
