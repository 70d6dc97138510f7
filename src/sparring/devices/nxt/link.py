"""A real brick, through nxt-python."""

import contextlib
import struct
from collections.abc import Iterator, Sequence
from typing import Any

import nxt.brick
import nxt.error
from nxt import motor, sensor

from sparring.devices.nxt.brick import Brick, Identity, Memory, Mode, Motor, Sensor
from sparring.devices.nxt.transport import SerialTransport, Transport, UsbTransport
from sparring.devices.robot import LinkLost, RobotError
from sparring.util.language import tr

_PRESSED = 500  # A touch sensor reads about 180 when it is pressed, and otherwise 1023.
_BEEP = 880, 120
_ALL_HANDLES = range(16)


class RealBrick(Brick):
    def __init__(self, place: str) -> None:
        self._place = place
        self._brick: Any = None

    @contextlib.contextmanager
    def _connection(self) -> Iterator[Any]:
        try:
            if self._brick is None:
                raise OSError
            yield self._brick
        except (OSError, struct.error, ValueError):
            self.close()
            raise LinkLost(
                tr("The link to the brick is lost. Check the cable or Bluetooth, and that it is on.")
            ) from None
        except nxt.error.ProtocolError as error:
            raise RobotError(tr("The brick refuses: {cause}. Switch it off and on.", cause=error)) from None

    def _call(self, method: str, *values: object) -> Any:
        with self._connection() as brick:
            return getattr(brick, method)(*values)

    def connect(self) -> Identity:
        """A link that has only stalled is tried first, since opening a Bluetooth port takes seconds."""
        if self._brick is None:
            transport: Transport = UsbTransport() if self._place == "usb" else SerialTransport(self._place)
            self._brick = nxt.brick.Brick(transport)
        try:
            name, address, _, free_bytes = self._call("get_device_info")
        except LinkLost:
            self.close()
            raise
        return Identity(name.partition("\0")[0], address, free_bytes)

    def close(self) -> None:
        brick, self._brick = self._brick, None
        if brick:
            with contextlib.suppress(OSError):
                brick.close()

    def keep_awake(self) -> None:
        self._call("keep_alive")

    def millivolts(self) -> int:
        return int(self._call("get_battery_level"))

    def motor(self) -> Motor:
        _, power, _, _, _, state, _, _, _, angle = self._call("get_output_state", motor.Port.A)
        return Motor(angle, bool(power) and state != motor.RunState.IDLE)

    def set_output(self, power: int, mode: Mode, limit: int = 0) -> None:
        regulation = motor.RegulationMode.SPEED if Mode.REGULATED in mode else motor.RegulationMode.IDLE
        state = motor.RunState.RUNNING if Mode.ON in mode else motor.RunState.IDLE
        self._call("set_output_state", motor.Port.A, power, motor.Mode(mode), regulation, 0, state, limit)

    def count_presses(self, port: int) -> None:
        self._call("set_input_mode", sensor.Port(port - 1), sensor.Type.SWITCH, sensor.Mode.PULSE)

    def sensor(self, port: int) -> Sensor:
        with self._connection() as brick:
            try:
                _, valid, _, _, mode, raw, _, presses, _ = brick.get_input_values(sensor.Port(port - 1))
            except nxt.error.DirectProtocolError:
                return Sensor(True, False, False, 0)
        return Sensor(mode == sensor.Mode.PULSE, valid, valid and raw < _PRESSED, presses)

    def peek(self, place: Memory, size: int) -> bytes:
        return bytes(self._call("read_io_map", *place, size)[1]).ljust(size, b"\0")

    def poke(self, place: Memory, data: bytes) -> None:
        self._call("write_io_map", *place, data)

    def play(self, file: str) -> None:
        self._call("play_sound_file", False, file)

    def beep(self) -> None:
        self._call("play_tone", *_BEEP)

    def files(self) -> dict[str, int]:
        return dict(self._call("find_files", "*.rso"))

    def upload(self, file: str, data: bytes) -> None:
        """A file that is left open keeps its name and its room until the brick restarts. Closing it drops it."""
        with self._connection() as brick:
            handles: Sequence[int] = _ALL_HANDLES  # Until the brick has said which it is.
            try:
                handles = [handle := _open_to_write(brick, file, len(data))]
                for start in range(0, len(data), Transport.bsize):
                    brick.file_write(handle, data[start : start + Transport.bsize])
                brick.file_close(handle)
            except BaseException:
                with contextlib.suppress(OSError, LinkLost):
                    _close(brick, handles)
                raise

    def delete(self, file: str) -> None:
        self._call("file_delete", file)


def _open_to_write(brick: Any, file: str, size: int) -> int:
    try:
        return int(brick.file_open_write(file, size))
    except nxt.error.FileExistsError:  # It is still open, from an upload whose link was lost.
        _close(brick, _ALL_HANDLES)
        return int(brick.file_open_write(file, size))


def _close(brick: Any, handles: Sequence[int]) -> None:
    for handle in handles:
        with contextlib.suppress(nxt.error.ProtocolError):  # It was not open.
            brick.file_close(handle)
