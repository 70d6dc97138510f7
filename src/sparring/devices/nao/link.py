"""The way to NAO's services."""

from collections.abc import Callable
from typing import Any, Protocol

from sparring.devices.robot import LinkLost, RobotError
from sparring.util import extras
from sparring.util.language import tr

REFUSED = object()
REPLY_SECONDS = 3.0
_CONNECTING_SECONDS = (1.5, 1.5, 1.2)  # NAOqi 2.1 turns away one attempt in three.


class Link(Protocol):
    def connect(self) -> None:
        """Also after the link was lost."""

    def call(self, service: str, method: str, *values: object, seconds: float = REPLY_SECONDS) -> Any:
        """Raises `LinkLost` if no answer comes, and `RobotError` if the robot refuses."""

    def listen(self, event: str, hear: Callable[[float], None]) -> None: ...

    def close(self) -> None: ...


def try_call(link: Link, *call: Any) -> Any:
    """The answer, or `REFUSED`: versions of NAOqi differ in what they offer. A lost link is still an error."""
    try:
        return link.call(*call)
    except LinkLost:
        raise
    except RobotError:
        return REFUSED


class QiLink:
    """A real robot, through the vendor's library."""

    def __init__(self, place: str) -> None:
        extras.require("nao", tr("Where qi does not install, use the Choregraphe box or nao:simulated."))
        import qi

        qi.logging.setLevel(qi.logging.SILENT)  # It would write into the command's output.
        self._qi, self._place = qi, place
        self._session: Any = None
        self._proxies: dict[str, Any] = {}  # A subscriber that is not kept stops without a word.

    def connect(self) -> None:
        for seconds in _CONNECTING_SECONDS:
            self.close()
            session = self._qi.Session()
            try:
                session.connect(f"tcp://{self._place}", _async=True).value(round(1000 * seconds))
            except RuntimeError:
                session.close()
            else:
                self._session = session
                return
        raise LinkLost(
            tr(
                "NAO does not answer at {place}. Press its chest button to hear its address, and join the same "
                "network.",
                place=self._place,
            )
        )

    def _wait(self, what: str, begin: Callable[[Any], Any], seconds: float = REPLY_SECONDS) -> Any:
        session, future = self._session, None
        try:
            if session is not None:
                return (future := begin(session)).value(round(1000 * seconds))
        except (RuntimeError, AttributeError) as error:
            if session.isConnected() and not (future is not None and future.isRunning()):
                cause = str(error).strip().partition("\n")[0]
                raise RobotError(tr("NAO refuses {what}: {cause}. Restart it.", what=what, cause=cause)) from None
        raise LinkLost(tr("The link to NAO is lost. Check the network, and that it is on."))

    def call(self, service: str, method: str, *values: object, seconds: float = REPLY_SECONDS) -> Any:
        if (found := self._proxies.get(service)) is None:
            found = self._proxies[service] = self._wait(service, lambda session: session.service(service, _async=True))
        return self._wait(f"{service}.{method}", lambda _: getattr(found, method)(*values, _async=True), seconds)

    def listen(self, event: str, hear: Callable[[float], None]) -> None:
        subscriber = self._proxies[event] = self.call("ALMemory", "subscriber", event)
        self._wait(event, lambda _: subscriber.signal.connect(hear, _async=True))

    def close(self) -> None:
        session, self._session, self._proxies = self._session, None, {}
        if session is not None:
            session.close()
