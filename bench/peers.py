"""Times one peer, on each workload that is named to it: peers.py PEER. See workers.py.

A request is a line of JSON, and so is its answer. The peer reads FOLDER/data.npz and saves its
answer beside it. With `resident`, a GPU peer's data is on the card before the clock starts and its
answer stays there.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from catalog import CPU_PEERS, GPU_PEERS
from harness import PATIENCE, Answer, Peer

# A call shorter than a tenth of this is repeated to fill it, as in ours.lua.
BATCH_SECONDS = 0.01


def noting_compilation(note: Callable[[float], None]) -> Any:
    events = sys.modules.get("numba.core.event")
    return events.install_timer("numba:compile", note) if events else nullcontext()


class Task:
    def __init__(self, peer: Peer, workload: str, folder: str, resident: bool) -> None:
        self.peer, self.folder, self.resident, self.calls = peer, folder, resident, 1
        self.solve: Callable[..., Any] = getattr(peer, workload)
        self.data = list(np.load(Path(folder, "data.npz")).values())
        # A triangle may name any vertex.
        few = None if workload == "trimesh" else max(len(self.data[0]) // 50, 1000)
        trial = self.solve(*(peer.upload(part[:few]) for part in self.data))  # imports and compiles
        if callable(trial):
            is_whole = all(len(part[:few]) == len(part) for part in self.data)
            self.solve, self.data = trial if is_whole else self.solve(*self.uploaded()), []
        self.placed = self.uploaded() if resident else []

    def uploaded(self) -> list[Any]:
        return list(map(self.peer.upload, self.data))

    def downloaded(self, answer: Answer) -> Answer:
        return {key: self.peer.download(value) for key, value in answer.items()}

    def time_once(self) -> tuple[float, Answer]:
        self.peer.wait()
        start = time.perf_counter()
        for _ in range(self.calls):
            answer = self.solve(*(self.placed or self.uploaded()))
            if not self.resident:
                answer = self.downloaded(answer)
        self.peer.wait()
        seconds = (time.perf_counter() - start) / self.calls
        self.calls = int(BATCH_SECONDS / seconds) if seconds < BATCH_SECONDS / 10 else 1
        return seconds, self.downloaded(answer) if self.resident else answer

    def turn(self, repeats: int, answer_name: str) -> float:
        """A timing in which Numba compiled is taken again."""
        compiling: list[float] = []
        with noting_compilation(compiling.append):
            best, answer = self.time_once()
        for _ in range(repeats - 1 + bool(compiling)):
            if best > PATIENCE and not compiling:
                break
            seconds, answer = self.time_once()
            best, compiling = min(best, seconds), []
        path = Path(self.folder, answer_name + ".npz")
        if not path.exists():
            np.savez(path, **{key: got() if callable(got) else got for key, got in answer.items()})
        return best


def main(name: str) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # some libraries print
    peer, task = (CPU_PEERS | GPU_PEERS)[name](), None
    for line in sys.stdin:
        request = json.loads(line)
        task = request and (task or Task(peer, **request["task"]))
        print(json.dumps(task and task.turn(request["repeats"], name)), file=replies)


if __name__ == "__main__":
    main(sys.argv[1])
