"""Fine-tunes an encoder, in a run that can be stopped and taken up again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from classifiers.disguises import undisguise_all
from classifiers.errors import InputError
from train.batches import draw_batches
from train.dataset import Example
from train.recipes.encoder.network import Encoder
from train.recipes.encoder.vocabulary import SPECIAL_PIECES, UNKNOWN_PIECE
from train.targets import all_targets, target_weights

BATCH = 32
PIECE_DROPOUT = 0.05

_LENGTH_JITTER = 0.05
_WARM_UP_SHARE = 0.03
_LAYER_LEARNING_RATE = 4e-5
_OUTPUT_LEARNING_RATE = 1e-3
# As a share of the piece vectors' spread, which differs tenfold between encoders. They are seldom
# seen, so they need a fast rate, but one too fast wipes out what they knew.
_VECTOR_LEARNING_RATE = 3e-3
_STEPS_BETWEEN_REPORTS = 200
# It trains three times as fast on a CPU that has it, and far slower on one that does not.
_HAS_HALF_PRECISION = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class Schedule:
    """How long to learn, and where to keep the progress."""

    epochs: int
    seed: int = 0
    checkpoint: Path | None = None  # written as it goes, and resumed from if it is there


def fit(
    encoder: Encoder, rows: Sequence[Example], schedule: Schedule, report: Callable[[str], None]
) -> None:
    torch.set_flush_denormal(True)
    encodings = encoder.tokeniser.encode_batch(undisguise_all(row.text for row in rows))
    pieces = [torch.tensor(encoding.ids) for encoding in encodings]
    outputs = encoder.output.out_features
    targets = torch.from_numpy(all_targets(rows)[:, :outputs])
    weights = torch.from_numpy(target_weights(rows)[:, :outputs])
    random = np.random.default_rng(schedule.seed)
    lengths = np.array(list(map(len, pieces)))
    batches = [
        batch
        for _ in range(schedule.epochs)
        for batch in draw_batches(np.ones(len(rows)), lengths, BATCH, _LENGTH_JITTER, random)
    ]
    optimiser = _optimiser(encoder)
    done = _resume(schedule.checkpoint, encoder, optimiser)
    for step, batch in enumerate(batches[done:], done + 1):
        progress = step / (len(batches) + 1)
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(progress / _WARM_UP_SHARE, 1 - progress)
        padded = pad_sequence([pieces[row] for row in batch], batch_first=True)
        with torch.autocast("cpu", enabled=_HAS_HALF_PRECISION):
            scores = encoder(_thinned(padded)).float()
        loss = functional.binary_cross_entropy_with_logits(
            scores, targets[batch], weights[batch], reduction="sum"
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss / BATCH)
        torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
        optimiser.step()
        if step % _STEPS_BETWEEN_REPORTS == 0 or step == len(batches):
            report(f"Training the encoder, step {step:,} of {len(batches):,}")
            _save(schedule.checkpoint, encoder, optimiser, step)


def _thinned(pieces: torch.Tensor) -> torch.Tensor:
    dropped = (torch.rand(pieces.shape) < PIECE_DROPOUT) & (pieces >= len(SPECIAL_PIECES))
    return pieces.masked_fill(dropped, UNKNOWN_PIECE)


def _optimiser(encoder: Encoder) -> torch.optim.Optimizer:
    vectors = encoder.vectors.weight
    layers = [each for each in encoder.body.parameters() if each is not vectors]
    groups = [
        {"params": layers, "peak": _LAYER_LEARNING_RATE},
        {"params": [vectors], "peak": _VECTOR_LEARNING_RATE * vectors.std().item()},
        {"params": encoder.output.parameters(), "peak": _OUTPUT_LEARNING_RATE},
    ]
    return torch.optim.AdamW(groups, fused=True)


def _resume(checkpoint: Path | None, encoder: Encoder, optimiser: torch.optim.Optimizer) -> int:
    """Give the number of steps already taken."""
    if not (checkpoint and checkpoint.exists()):
        return 0
    try:
        saved = torch.load(checkpoint, weights_only=True)
        encoder.load_state_dict(saved["encoder"])
        optimiser.load_state_dict(saved["optimiser"])
    except Exception:  # PyTorch's errors share no narrower base
        raise InputError(f"{checkpoint} is not a checkpoint of this run; give a new file") from None
    return int(saved["step"])


def _save(
    checkpoint: Path | None, encoder: Encoder, optimiser: torch.optim.Optimizer, step: int
) -> None:
    if checkpoint:
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        partial = checkpoint.with_suffix(".partial")
        state = {"encoder": encoder.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
        torch.save(state, partial)
        partial.replace(checkpoint)
