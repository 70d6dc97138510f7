"""The two ways to a brick, as sockets for nxt-python. Its own have no time-outs, and need a reply in one piece."""

import errno
import os
import time
from typing import Any

from sparring.devices.robot import LinkLost
from sparring.util.language import tr

REPLY_SECONDS = 2.0
_REPLY, _LONGEST = 0x02, 64
_LEGO, _NXT = 0x0694, 0x0002


class Transport:
    """A reply to an earlier request, which a stall has held up, is passed over."""

    bsize = 58  # Of a file, in one telegram.
    type = "bluetooth"
    _asked = 0

    def send(self, telegram: bytes) -> None:
        self._asked = telegram[1]
        self._write(telegram)

    def recv(self) -> bytes:
        deadline = time.monotonic() + REPLY_SECONDS
        while time.monotonic() < deadline:
            if (reply := self._read())[:2] == bytes([_REPLY, self._asked]):
                return reply
        raise LinkLost(self._silence())

    def _silence(self) -> str:
        return tr("The brick does not answer. Check that it is on, in range and charged.")

    def _write(self, telegram: bytes) -> None:
        raise NotImplementedError

    def _read(self) -> bytes:
        """One telegram, or nothing after a short wait."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError


class SerialTransport(Transport):
    def __init__(self, port: str) -> None:
        import serial

        try:
            self._port = serial.Serial(port, timeout=0.1, write_timeout=REPLY_SECONDS, exclusive=True)
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) == errno.EACCES:
                text = tr("{port} is not allowed to you. Join the group dialout, and log in again.", port=port)
            else:
                text = tr(
                    "Cannot open the serial port {port}. Pair the brick, check the port's name, and close any program "
                    "that uses it.",
                    port=port,
                )
            raise LinkLost(text) from None
        self._held = bytearray()

    def _silence(self) -> str:
        return tr("The brick's reply broke off. Bring it nearer, or use USB.") if self._held else super()._silence()

    def _write(self, telegram: bytes) -> None:
        self._port.write(len(telegram).to_bytes(2, "little") + telegram)

    def _read(self) -> bytes:
        held = self._held
        while len(held) > 2 and not (2 < held[0] <= _LONGEST and held[1:3] == bytes([0, _REPLY])):
            del held[0]  # The tail of a reply whose head was lost.
        if len(held) > 2 and len(held) >= (end := 2 + held[0]):
            reply, held[:end] = bytes(held[2:end]), b""
            return reply
        held += self._port.read(max(1, self._port.in_waiting))
        return b""

    def close(self) -> None:
        self._port.close()


class UsbTransport(Transport):
    type = "usb"

    def __init__(self) -> None:
        import usb.core

        try:
            self._device: Any = usb.core.find(idVendor=_LEGO, idProduct=_NXT)
            if self._device is None:
                raise LinkLost(tr("There is no NXT on USB. Plug it in and switch it on. EV3 and SPIKE will not do."))
            if os.name != "nt":  # As nxt-python does, which found that a reset breaks the link on Windows.
                self._device.reset()
            self._device.set_configuration()
            self._out, self._in = self._device.get_active_configuration()[0, 0]
        except usb.core.NoBackendError:
            raise LinkLost(
                tr("USB needs the library libusb. Install it, or pair the brick and give its port.")
            ) from None
        except (OSError, NotImplementedError):
            raise LinkLost(
                tr("The NXT on USB cannot be opened. Add a udev rule on Linux, or the WinUSB driver on Windows.")
            ) from None

    def _write(self, telegram: bytes) -> None:
        self._out.write(telegram, round(1000 * REPLY_SECONDS))

    def _read(self) -> bytes:
        import usb.core

        try:
            return bytes(self._in.read(_LONGEST, round(1000 * REPLY_SECONDS)))
        except usb.core.USBTimeoutError:
            return b""

    def close(self) -> None:
        import usb.util

        usb.util.dispose_resources(self._device)
