// Downloads a program that a robot runs with no computer.

import { getFile } from "../api.js";
import { download, muted, say } from "../dom.js";
import { t } from "../i18n.js";
import { button, field, formDialog, select } from "./controls.js";

const robots = () => ({
  pybricks: ["SPIKE Prime, Robot Inventor, EV3", t("Open the file in Pybricks Code, and run it once on the hub.")],
  nxc: ["NXT", t("Compile the file with nbc or Bricx Command Center, and send it to the brick.")],
  nao: ["NAO", t("Unpack the file, open the project in Choregraphe, and install it on the robot.")],
});

function chooseRobot(path, offered) {
  const known = robots();
  const advice = muted(known[offered[0]][1]);
  const choice = select(offered.map((one) => [one, known[one][0]]), offered[0], (one) => say(advice, known[one][1]));
  return formDialog(t("A robot that plays alone"), t("Download"), [field(t("Robot"), choice), advice], async () => {
    const { name, content } = await getFile(`${path}/export/${choice.chosen()}`);
    download(name, content);
  });
}

/** `path` is that of a lesson or a saved agent, and `offered` names the robots that can play its game. */
export const exportButton = (path, offered) =>
  offered.length > 0 && button(t("For a robot"), () => chooseRobot(path, offered));
