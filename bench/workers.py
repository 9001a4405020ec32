"""Each peer lives in a process of its own, so that it imports and compiles only once.

Between its turns the process is stopped, so that threads which spin take no time from another.
"""

import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import ENVIRONMENT, HERE


class Workers:
    def __init__(self) -> None:
        self.processes: dict[str, subprocess.Popen[str]] = {}

    def ask(self, peer: str, request: dict[str, Any] | None) -> Any:
        if peer not in self.processes:
            self.processes[peer] = subprocess.Popen(
                [sys.executable, HERE / "peers.py", peer],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=ENVIRONMENT,
                text=True,
            )
        process = self.processes[peer]
        assert process.stdin and process.stdout
        process.send_signal(signal.SIGCONT)
        print(json.dumps(request), file=process.stdin, flush=True)
        reply = process.stdout.readline()
        if not reply:
            sys.exit(f"{peer} ended with status {process.wait()}")
        process.send_signal(signal.SIGSTOP)
        return json.loads(reply)

    def turn(self, peer: str, workload: str, folder: Path, repeats: int, resident: bool) -> float:
        task = {"workload": workload, "folder": str(folder), "resident": resident}
        return self.ask(peer, {"task": task, "repeats": repeats})

    def finish_workload(self) -> None:
        for peer in self.processes:
            self.ask(peer, None)

    def close(self) -> None:
        while self.processes:
            with self.processes.popitem()[1] as process:
                process.send_signal(signal.SIGCONT)
