"""What most learners share."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from sparring.core.agent import Agent
from sparring.learn.learner import DEFAULT_MEMORY, RunConfig
from sparring.learn.settings import as_dict
from sparring.util.errors import SettingError
from sparring.util.units import write_size

S = TypeVar("S")


class BaseLearner(ABC, Generic[S]):
    """The parts of `Learner` that follow from the rest. `options` is the dataclass of the settings in force."""

    def __init__(self, config: RunConfig, options: S) -> None:
        self.config, self.options = config, options

    @abstractmethod
    def arrays(self) -> dict[str, NDArray[Any]]: ...

    @abstractmethod
    def agent(self) -> Agent: ...

    def examinee(self) -> Agent:
        return self.agent()

    @property
    def settings(self) -> dict[str, Any]:
        return as_dict(self.options)

    @property
    def file_size(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def _check_memory(self, size: int, what_needs: str, settings: str) -> None:
        if size > (self.config.budget.memory or DEFAULT_MEMORY):
            raise SettingError(f"{what_needs} {write_size(size)}. Give more memory, or less {settings}.")


def diverged(alpha: float | None) -> SettingError:
    return SettingError(f"Learning diverged at alpha={alpha}. Any checkpoint is kept. Give a smaller alpha.")
