"""The film strip of a row: the events and the user's actions in order, with the pictures that a driver took."""

from itertools import groupby

from agui_fixture.engine.about import about
from agui_fixture.engine.captions import Captions, key_of
from agui_fixture.engine.evidence import in_order
from agui_fixture.engine.journal import Given, Observed, Play
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.findings import At
from agui_fixture.model.results import Row, Shot

_LONGEST = 120


def exhibits(play: Play, timeline: Timeline, row: Row) -> None:
    """Adds what a report needs to show what happened."""
    row["about"] = about(play.loaded)
    if any(given.loaded.id == play.loaded.id for given in play.setup.of(Given)):
        row["ownCase"] = True
    for picture in (entry.observation.picture for entry in play.of(Observed)):
        if picture and picture.at is None:
            row["screenshot"] = picture.jpeg
    if row["verdict"] == "fail":
        row["film"] = _strip(play, timeline, [finding["at"] for finding in row["findings"] if "at" in finding])
    if attached := play.attached:
        if attached.rerun:
            row["rerun"] = attached.rerun
        pictured = [each for each in attached.healthy if any(entry.observation.picture for entry in each.of(Observed))]
        if pictured and row["verdict"] == "fail":
            row["healthyFilm"] = _strip(pictured[-1], Timeline(pictured[-1]), [])


def _strip(play: Play, timeline: Timeline, wrong: list[At]) -> list[Shot]:
    observations = in_order(play)[0]
    frames = [item.frame for item in observations if item.frame]
    places = [frame.at for frame in frames] or timeline.places()
    pictures = {each.at and key_of(each.at): each.jpeg for each in (item.picture for item in observations) if each}
    shots: list[Shot] = []
    for _, alike in groupby((at for at, _ in groupby(places)), lambda at: (at["turn"], at["type"])):
        run = list(alike)
        # The first and the last of several like events stand for them all.
        for at in (at for at in run if at in (run[0], run[-1]) or at in wrong or key_of(at) in pictures):
            shots.append({"at": at, "picture": pictures[key_of(at)]} if key_of(at) in pictures else {"at": at})
    if None in pictures and shots:
        shots[-1].setdefault("picture", pictures[None])
    first_wrong = next((place for place, shot in enumerate(shots) if shot["at"] in wrong), 0)
    shots, captions = shots[max(0, first_wrong + 20 - _LONGEST) :][:_LONGEST], Captions(play, timeline, frames)
    for shot in shots:
        shot["words"] = captions.of(shot["at"])
    return shots
