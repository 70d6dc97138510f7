"""`sparring table`."""

from typing import Annotated

import typer

from sparring.cli import options
from sparring.util import language
from sparring.util.errors import SettingError


def table(
    game: options.GameName,
    agents: options.Seats = None,
    camera: options.CameraSource = None,
    corners: options.Corners = None,
    manual: Annotated[bool, typer.Option("--manual", help="Look only when Enter is pressed.")] = False,
    voice: options.VoiceName = None,
    robot: options.RobotAddress = None,
    pace: Annotated[float | None, options.number("The tower's games a second in the background. By default 1.")] = None,
    host: options.Host = "127.0.0.1",
    port: options.Port = None,
    browser: options.Browser = True,
    text: options.PositionText = None,
    record: options.RecordFile = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the last unfinished game of this kind.")] = False,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Play on a real board, by camera and voice, or through a robot."""
    from sparring.cli.real import board, tower
    from sparring.cli.real.request import RobotPage, TableRequest
    from sparring.devices.robot import read_address

    spoken, address = options.voice(voice), None if robot is None else read_address(robot)
    kind, on_tower = address and address.kind, bool(address and address.tower)
    if resume and text is not None:
        raise SettingError("--resume goes on from a stored game, and --position starts one. Give only one of them.")
    if camera is not None and (kind == "nao" or on_tower):
        raise SettingError("This robot needs no --camera. Leave it out.")
    if camera is None and (kind is None or on_tower) and (corners is not None or manual):
        raise SettingError("--corners and --manual are for a camera. Add --camera 0, or leave them out.")
    if pace is not None and not on_tower:
        raise SettingError("--pace is for the tower. Add --robot nxt:simulated, or leave it out.")
    request = TableRequest(
        options.position(game, text), agents or (), seed, record, resume, spoken, RobotPage(host, port, browser)
    )
    with language.speaking(spoken or language.current()):
        if address and on_tower:
            tower.play(request, address, 1.0 if pace is None else pace)
        else:
            board.play(request, address, board.CameraOptions(camera, corners, manual))
