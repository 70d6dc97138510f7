"""`sparring doctor`."""

import typer

from sparring.cli import options, output
from sparring.util.language import tr


def doctor(
    camera: options.CameraSource = None,
    robot: options.RobotAddress = None,
    voice: options.VoiceName = None,
    as_json: options.Json = False,
) -> None:
    """Check a set-up step by step, and name the remedy for each failure."""
    from sparring.devices import checkup
    from sparring.devices.robot import read_address

    spoken, address, findings = options.voice(voice), None if robot is None else read_address(robot), []
    marks = {True: tr("ok"), False: tr("FAILED"), None: "-"}
    for finding in checkup.everything(camera, address, spoken, output.say):
        findings.append(finding)
        output.say(f"{marks[finding.ok]:<7}{finding.name}: {finding.detail}")
    failed = [finding for finding in findings if finding.ok is False]
    error = {"error": failed[0].detail} if failed else {}
    if not output.answer({"ok": not failed, "checks": [finding._asdict() for finding in findings], **error}):
        output.say(tr("Mend what failed, and run this again.") if failed else tr("All that was checked works."))
    if failed:
        raise typer.Exit(output.FAILED)
