"""Runs accel and its peers on the same data, checks the answers and prints the ratios.

Exits with 1 if an answer of accel's is wrong. A missed target is shown, but is no error.
"""

import argparse
import importlib.util
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from arrays import compare_arrays
from catalog import CPU_PEERS, GPU_PEERS, MAIN_TABLE, WORKLOADS
from csv_files import compare_csv
from harness import HERE, PATIENCE, Row, numbers_printed_by
from one_row import compare_one_row
from scripts import compare_scripts
from workers import Workers


def peers_for(device: str) -> list[str]:
    candidates = GPU_PEERS if device.startswith("cuda") else CPU_PEERS
    found = [name for name, peer in candidates.items() if importlib.util.find_spec(peer.module)]
    for name in candidates.keys() - found:
        print(f"{name} is not installed, and is left out", file=sys.stderr)
    if not found:
        sys.exit("there is no peer to compare with")
    return found


def compare(
    name: str, options: argparse.Namespace, workers: Workers, resident: bool
) -> Iterator[Row]:
    workload, peers = WORKLOADS[name], options.peers or peers_for(options.device)
    solver = name.partition(":")[0]
    peers = [peer for peer in peers if getattr((CPU_PEERS | GPU_PEERS)[peer], solver, None)]
    if name != solver and not options.peers and options.device == "cpu":
        peers = [peer for peer in peers if peer in workload.target_peers] or peers
    if not peers:
        print(f"no peer does {name} here, so it is left out", file=sys.stderr)
        return
    data = workload.make(options.scale)
    if not data:
        return
    label = name + (", data on the device" if resident else "")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        np.savez(folder / "data.npz", **data)
        ours = [options.lua, HERE / "ours.lua", options.device, solver, folder, options.repeats]
        ours += ["resident"] if resident else []
        best = dict.fromkeys([*peers, "accel"], float("inf"))
        for turn in range(options.rounds):  # taking turns spreads the machine's moods evenly
            for peer in peers:
                if turn == 0 or best[peer] <= PATIENCE:
                    seconds = workers.turn(peer, solver, folder, options.repeats, resident)
                    best[peer] = min(best[peer], seconds)
                if options.device != "cpu":
                    workers.close()  # a peer would keep the card's memory
            best["accel"] = min(best["accel"], numbers_printed_by(*ours)[0])
        workers.finish_workload()
        for peer in peers:
            answers = (dict(np.load(folder / f"{who}.npz")) for who in ("accel", peer))
            flaw = workload.flaw(data, *answers)
            target = workload.target if peer in workload.target_peers else 1
            yield Row(label, peer, best[peer], best["accel"], target, flaw, peer == peers[0])


def run_alone(options: argparse.Namespace) -> None:
    print("| Workload | Rows | Input, MiB | Seconds | Added to the peak, MiB |")
    print("|---|---|---|---|---|")
    for name in filter(WORKLOADS.__contains__, options.workloads):
        solver = name.partition(":")[0]
        for scale in options.alone:
            data = WORKLOADS[name].make(scale)
            if not data:
                break
            with tempfile.TemporaryDirectory() as folder:
                np.savez(Path(folder, "data.npz"), **data)
                command = [options.lua, HERE / "ours.lua", options.device, solver, folder]
                seconds, added = numbers_printed_by(*command, options.repeats)
            rows = data["queries" if name.endswith("_predict") else "x"]
            size = f"{len(rows):,} | {rows.nbytes / 2**20:.1f}"
            print(f"| {name} | {size} | {seconds:.3f} | {added:.0f} |", flush=True)


SUITES = {
    "arrays": compare_arrays,
    "csv": compare_csv,
    "one_row": compare_one_row,
    "scripts": compare_scripts,
}


def read_options() -> argparse.Namespace:
    names = [*WORKLOADS, *SUITES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=names, help=", ".join(names))
    parser.add_argument("--device", default="cpu", help="on cuda the peers are PyTorch and CuPy")
    parser.add_argument("--peers", nargs="+", choices=[*CPU_PEERS, *GPU_PEERS])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    parser.add_argument(
        "--alone", type=float, nargs="+", metavar="SCALE", help="accel's time and memory at each"
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns that each library takes")
    parser.add_argument("--repeats", type=int, default=3, help="timings in a turn")
    parser.add_argument("--lua", default="lua5.4")
    options = parser.parse_args()
    options.workloads = ["scripts" if name == "lua-matrix" else name for name in options.workloads]
    for unknown in set(options.workloads) - set(names):
        parser.error(f"no workload is named {unknown}")
    return options


def all_rows(options: argparse.Namespace) -> Iterator[Row]:
    with closing(Workers()) as workers:
        for name in options.workloads:
            if name in SUITES:
                yield from SUITES[name](options)
                continue
            yield from compare(name, options, workers, resident=False)
            if options.device != "cpu":
                yield from compare(name, options, workers, resident=True)


def main() -> int:
    options, wrong = read_options(), False
    if options.alone:
        run_alone(options)
        return 0
    print(f"| Workload | Peer | Peer, s | accel on {options.device}, s | Ratio | Target | Answer |")
    print("|---|---|---|---|---|---|---|", flush=True)
    ratios: dict[str, float] = {}  # over the fastest of the peers that a target names
    for row in all_rows(options):
        print(row, flush=True)
        if row.workload in MAIN_TABLE and row.target > 1:
            ratios[row.workload] = min(
                ratios.get(row.workload, np.inf), row.peer_seconds / row.seconds
            )
        wrong |= row.is_reference and row.flaw is not None
    if ratios:
        mean = statistics.geometric_mean(ratios.values())
        print(f"\nGeometric mean: {mean:.2f}x, over {len(ratios)} of {len(MAIN_TABLE)} workloads.")
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
