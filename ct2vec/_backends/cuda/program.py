"""The CUDA source for one kind of step. Settings are compiled in, so unused parts cost nothing."""

from dataclasses import dataclass
from importlib import resources

from ct2vec._backends.step import Step
from ct2vec._core import train as core

KERNEL = "train"
LANES = 32
WIDEST = 4096
"""Dimensions. A lane holds its part of a row in registers, and longer ones take long to compile."""

_FILES = ("rows", "draws", "workspace", "tile", "inputs", "passes", "complementary", "train")
_HOPPER = 90  # the first to add four floats in one atomic instruction
_MOST_TILE_ROWS = 6
_TILE_FLOATS = 72  # for each lane; the changes take as many registers again
# A block gets 48 KB of shared memory, and the rest is for the lists of a window.
_MOST_SHARED_BYTES = 40 << 10
_SCRATCH_BYTES_FOR_A_BATCH = 36 << 10
X = {
    "STORES": 0,
    "NO_WRITES": 0,
    "PREFETCH": 1,
    "CACHED_LEVELS": 10,
    "THINNING": 4,
    "MIN_BLOCKS": 1,
    "FAR_BASES": 0,
    "TILE": 6,
    "WIDTH": 4,
}


@dataclass(frozen=True)
class Program:
    step: Step
    size: int
    has_subwords: bool
    capability: int
    """The card's compute capability, times ten."""

    @property
    def width(self) -> int:
        """The floats that a lane moves in one instruction."""
        return X["WIDTH"] if self.capability >= _HOPPER else 1

    @property
    def tile(self) -> int:
        """The target rows that a warp holds in its registers."""
        floats = -(-self.size // (LANES * self.width)) * self.width
        return max(min(_TILE_FLOATS // floats, X["TILE"], self._most_targets), 1)

    @property
    def scratch_bytes(self) -> int:
        """What each warp needs of the card's main memory."""
        return _SCRATCH_BYTES_FOR_A_BATCH + self._held_bytes * (1 + (not self._held_is_shared))

    def source(self) -> str:
        folder = resources.files("ct2vec._backends.cuda") / "source"
        lines = [f"#define X_{name} {value}" for name, value in X.items()] + [
            "enum { PLAIN, ADVANTAGE, MAGNITUDE, FULL_GRADIENT };",
            "enum { NO_LINKS, SAMPLED_LINKS, ALL_LINKS };",
        ]
        for name, value in self._constants().items():
            if isinstance(value, float):
                lines.append(f"[[maybe_unused]] constexpr float {name} = {value.hex()};")
            else:
                number = value if isinstance(value, str) else int(value)
                lines.append(f"[[maybe_unused]] constexpr int {name} = {number};")
        files = [(folder / f"{name}.cu").read_text(encoding="utf-8") for name in _FILES]
        return "\n".join(lines + files)

    def _constants(self) -> dict[str, float | str]:
        step = self.step
        return {
            "LANES": LANES,
            "BATCH_WORDS": core.BATCH_WORDS,
            "MAX_SENTENCE": core.MAX_SENTENCE,
            "MAX_DEPTH": core.MAX_DEPTH,
            "BLOCK_INPUTS": core.BLOCK_INPUTS,
            "WINDOWS_PER_POSITION_STEP": core.WINDOWS_PER_POSITION_STEP,
            "SIZE": self.size,
            "STRIDE": core.aligned_zeros(1, self.size).shape[1],
            "WIDTH": self.width,
            "TILE": self.tile,
            "SLOTS": self._slots,
            "SPARES": self._spares,
            "HELD_IS_SHARED": self._held_is_shared,
            "SCRATCH_BYTES": self.scratch_bytes,
            "HAS_SKIPGRAM": "skipgram" in step.architectures,
            "HAS_CBOW": "cbow" in step.architectures,
            "HAS_SUBWORDS": self.has_subwords,
            "HAS_GAINS": step.word_gains is not None,
            "HAS_DECAY": step.weight_decay != 0,
            "RULE": step.rule.upper().replace("-", "_"),
            "LINKS": f"{step.links.rule.upper() if step.links else 'NO'}_LINKS",
            "WINDOW": step.window,
            "SHRINK": step.shrink,
            "SHUFFLE": step.shuffle,
            "FIRST_WORD_ONLY": step.first_word_only,
            "NEGATIVE": step.negative,
            "NEGATIVE_REUSE": step.negative_reuse,
            "CBOW_MEAN": step.cbow_mean,
            "TREE_GAIN": float(step.tree_gain),
            "INPUT_GAIN": float(step.input_gain),
            "POSITION_GAIN": float(step.position_gain),
            "REWARD_MIX": float(step.reward_mix),
            "ACTION_WEIGHT": float(step.action_weight),
        }

    @property
    def _most_targets(self) -> int:
        step = self.step
        return core.MAX_DEPTH * bool(step.tree_gain) + step.negative + bool(step.negative)

    @property
    def _slots(self) -> int:
        """The input vectors that a window can hold."""
        return min(2 * self.step.window + 1, core.BATCH_WORDS + core.MAX_SENTENCE)

    @property
    def _spares(self) -> int:
        step = self.step
        has_pending = "skipgram" in step.architectures and self._most_targets > self.tile
        has_positions = ("cbow", "positions") in step.matrices
        return max(core.BLOCK_INPUTS * has_pending, 2 * step.window * has_positions, 1)

    @property
    def _held_bytes(self) -> int:
        return ((2 - X["FAR_BASES"]) * self._slots + self._spares) * -(-self.size // 4) * 16

    @property
    def _held_is_shared(self) -> bool:
        return self._held_bytes + 6 * self._slots <= _MOST_SHARED_BYTES
