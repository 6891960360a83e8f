"""Tagging on Ray Data.

A task for each file cuts it into parts, with the same reader as any other run. A pool of actors,
each with its own model, tags them. Only this process writes, a JSONL file for each part, so the
workers may run as any user and the unfinished folder can stay private.
"""

import atexit
import logging
import os
import pickle
import secrets
import shutil
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...errors import ConfigError, DataError, WsdError
from ...files.rows import Report
from ...files.streams import Layout, read_documents
from .batches import batched, in_order
from .formats import FORMATS
from .workers import Job, Worker

PART_LENGTH = 500_000
"""In characters of text; a part's results take about twenty times as many bytes."""


def tag_on_ray(
    address: str,
    workers: int | None,
    job: Job,
    files: list[Path],
    layout: Layout,
    folder: Path,
    report: Report,
) -> int:
    """Write the parts into a new folder, and return the number of documents."""
    if odd := next((file for file in files if not file.is_file()), None):
        raise ConfigError(f"Ray's workers cannot read the pipe {odd}. Save it as a file.")
    Worker(job)  # A wrong model or setting gets its own message, not that of a dead actor.
    folder.mkdir()
    count = 0
    with _connected(address, workers) as ray, tqdm(unit=" docs", leave=False, disable=None) as bar:
        cores = max(int(ray.cluster_resources().get("CPU", 0)), 1)
        pool = {"size": workers} if workers else {"min_size": 1, "initial_size": cores}
        results = (
            ray.data.from_items([{"number": n, "path": str(file)} for n, file in enumerate(files)])
            # Reading is light, and must not wait for a core that an actor holds.
            .flat_map(
                partial(_read_parts, layout=layout, start=Path.cwd()),
                num_cpus=0,
                compute=ray.data.TaskPoolStrategy(size=min(len(files), workers or cores)),
            )
            .map(
                _PartTagger,
                fn_constructor_args=(job, Path.cwd()),
                compute=ray.data.ActorPoolStrategy(**pool, max_tasks_in_flight_per_actor=2),
                num_cpus=1,
            )
        )
        for result in results.iter_rows():
            if result["documents"]:
                (folder / result["name"]).write_bytes(result["lines"])
            count += result["documents"]
            bar.update(result["documents"])
            for problem in pickle.loads(result["problems"]):
                report(problem)
    return count


def _read_parts(row: dict[str, Any], layout: Layout, start: Path) -> Iterator[dict[str, Any]]:
    os.chdir(start)  # So that paths, and the ids made from them, mean what they did to the user.
    problems: list[DataError] = []
    documents = read_documents([Path(row["path"])], problems.append, layout)
    # The empty batch at the end carries any problems after the last document.
    for number, batch in enumerate(chain(batched(documents, PART_LENGTH), [[]])):
        yield {
            "name": f"part-{row['number']:06}-{number:06}.jsonl",
            "documents": pickle.dumps(batch),
            "problems": pickle.dumps(problems),
        }
        problems.clear()


class _PartTagger:
    def __init__(self, job: Job, start: Path) -> None:
        os.chdir(start)
        self.worker = Worker(job)

    def __call__(self, part: dict[str, Any]) -> dict[str, Any]:
        documents = pickle.loads(part["documents"])
        lines = FORMATS["jsonl"].encode(in_order(documents, partial(map, self.worker.tag)))
        return part | {"documents": len(documents), "lines": b"".join(lines)}


@contextmanager
def _connected(address: str, workers: int | None) -> Iterator[Any]:
    is_local = address == "local"
    with _private_environment(is_local):
        try:
            import ray
            import ray.data
        except ImportError:
            raise ConfigError("--ray needs: pip install 'spacy-kernel-wsd[ray]'") from None
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        # Ray reserves a core for each actor, however many the machine has.
        local: Any = {"num_cpus": workers, "include_dashboard": False} if is_local else {}
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **local)
        except Exception as error:  # Ray raises a bare one when it is slow to start.
            raise WsdError(f"cannot reach Ray at {address}. Ray says: {error}") from None
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        # A block is what an actor is handed, so it should hold one part.
        context.target_max_block_size = PART_LENGTH // 2
        try:
            yield ray
        except ray.exceptions.RayError as error:
            raise WsdError(
                "the run failed on Ray. Every node needs this package, and the same paths. "
                f"Ray says: {error}"
            ) from None
        finally:
            ray.shutdown()


@contextmanager
def _private_environment(is_local: bool) -> Iterator[None]:
    """Turn off Ray's usage reports, and keep a local instance to this machine."""
    before = dict(os.environ)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if is_local:
        # Even with reports off, Ray asks the clouds' metadata servers where it is running, unless
        # the home folder has this file. It must last as long as any of Ray's processes may.
        home = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, home, ignore_errors=True)
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(
            HOME=home,
            USERPROFILE=home,  # Where Python finds the home folder on Windows.
            PYTHONUSERBASE=site.getuserbase(),
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # Loopback only, on Linux too.
            RAY_AUTH_TOKEN=secrets.token_hex(),  # Or Ray makes one, and prints where it is.
        )
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
