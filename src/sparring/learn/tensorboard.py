"""A run's curve and losses as a TensorBoard log. Its steps are the agent's games."""

import contextlib
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from sparring.formats.header import CurvePoint
from sparring.learn.learner import StepResult
from sparring.learn.loop import Training
from sparring.learn.metrics import Losses
from sparring.util.errors import FileError, os_cause
from sparring.util.language import tr

_LOSSES_EVERY = 0.5  # Seconds.


@contextlib.contextmanager
def logging_to(folder: Path, training: Training) -> Iterator[None]:
    """Each run adds a file of its own to the folder."""
    from tensorboardX.event_file_writer import EventsWriter
    from tensorboardX.proto.event_pb2 import Event

    try:
        folder.mkdir(parents=True, exist_ok=True)
        # An absolute path is never taken for the address of a cloud's bucket.
        writer = EventsWriter(str(folder.absolute() / "events"), f".{time.time_ns()}")
    except OSError as error:
        raise FileError(
            tr("Cannot write logs in {folder}: {cause}. Name another folder.", folder=folder, cause=os_cause(error))
        ) from error
    losses, lock, games, due = Losses(), threading.Lock(), training.header.games, 0.0

    def write(step: int, scalars: Mapping[str, float]) -> None:
        values = [{"tag": tag, "simple_value": value} for tag, value in scalars.items()]
        writer.write_event(Event(wall_time=time.time(), step=step, summary={"value": values}))
        writer.flush()

    def write_losses() -> None:
        write(games, {f"losses/{name}": loss for name, loss in losses.means().items()})
        losses.clear()

    def on_step(step: StepResult, seconds: float) -> None:
        nonlocal games, due
        with lock:
            games += len(step.scores)
            losses.add(step.losses)
            if step.losses and seconds >= due:
                write_losses()
                due = seconds + _LOSSES_EVERY

    def on_point(point: CurvePoint) -> None:
        scalars = {"training/average_score": point.average_score, "training/moves": point.moves}
        scalars |= {f"exams/{name}": exam.score for name, exam in point.exams.items()}
        scalars |= {f"reached/{mark}": share for mark, share in point.reached.items()}
        write(point.games, scalars)

    training.on_step.append(on_step)
    training.on_point.append(on_point)
    with contextlib.closing(writer):
        yield
        write_losses()
