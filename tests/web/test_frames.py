import cv2
from filming import cells, positions

from sparring.devices.vision.studio.film import Film


def test_a_device_plays_by_sending_pictures(me):
    film, table = Film(1, calm=True), me.open("draughts", "human", "first")

    def send(position, query=""):
        data = cv2.imencode(".jpg", film.still(cells(position)))[1].tobytes()
        return me.http.post(f"{table}/frames?settled=true{query}", content=data).json()

    start, moved = positions("draughts", "c3-d4")
    first = send(start)
    assert (first["state"], len(first["lines"]), first["said"][0]["text"]) == ("watching", 18, "I can see the board.")
    assert send(start, f"&corners={first['corners']}")["state"] == "watching"
    answer = send(moved)
    reply = str(moved.moves()[0])
    assert [line["text"] for line in answer["said"]] == ["White played c3-d4.", f"My move is {reply}."]
    assert answer["said"][0]["speech"] == "White played C3 to D4."
    assert (send(moved)["state"], send(moved.play(reply))["state"]) == ("waiting", "watching")
    me.post(f"{table}/undo")
    assert "taken back" in send(start)["said"][0]["text"]


def test_bad_frames_are_refused(me):
    table, other = me.open("draughts", "human", "human"), me.open("sticks", "human", "human")
    assert "not a JPEG" in me.http.post(f"{table}/frames", content=b"words").json()["error"]
    assert me.http.post(f"{table}/frames", content=bytes(9 << 20)).status_code == 413
    assert "only draughts" in me.http.post(f"{other}/frames", content=b"").json()["error"]
