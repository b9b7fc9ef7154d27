import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import drop7


def assert_rows_replay(data):
    for seed in np.unique(data["seed"]):
        game = drop7.Game(seed)
        rows = np.flatnonzero(data["seed"] == seed)
        for row in rows:
            assert (data["board"][row] == game.board).all()
            assert data["next_disc"][row] == game.next_disc
            assert data["moves_until_rise"][row] == game.moves_until_rise
            assert data["points_to_come"][row] == data["points_to_come"][rows[0]] - game.score
            assert data["points"][row] == game.play(data["column"][row])
            assert (data["board_after"][row] == game.board).all()
            assert data["moves_until_rise_after"][row] == game.moves_until_rise
            assert (data["move"][row], data["over"][row]) == (game.moves, game.over)
        assert data["points_to_come"][rows[0]] == game.score
        assert (data["censored"][rows] != game.over).all()


def test_an_export_holds_the_games_and_the_search_s_values(run):
    export = "export --policy fair-d1 --seeds 0x01000000:12 --random 0.2 --move-cap 35 --out"
    run(f"{export} a.npz --threads 1")
    run(f"{export} b.npz --threads 3")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()
    data = dict(np.load("a.npz"))
    assert_rows_replay(data)
    assert data["board"].dtype == np.uint8
    assert 0 < data["censored"].mean() < 1
    assert 0.1 < data["random"].mean() < 0.3
    decision = drop7.Policy("fair-d1").decide(
        data["board"], data["next_disc"], data["moves_until_rise"]
    )
    np.testing.assert_array_equal(data["values"], decision.values.astype(np.float32))
    assert (data["column"] == decision.column)[~data["random"]].all()
    assert json.loads(zipfile.ZipFile("a.npz").comment)["seeds"] == "0x01000000:12"
    assert "training" in run("seeds --seeds 0x01000000:1").out
    assert "--overwrite" in run(f"{export} a.npz", status=2).err


def test_a_corpus_exports_as_it_did_in_version_1(run, formats):
    assert drop7.main(["export", "--corpus", formats / "corpus-v1.d7c", "--out", "a.npz"]) == 0
    data = dict(np.load("a.npz"))
    assert_rows_replay(data)
    for name, array in np.load(formats / "export-v1.npz").items():
        np.testing.assert_array_equal(data[name], array)
        assert data[name].dtype == array.dtype


def test_stored_runs_are_flat_records(formats):
    screen = formats / "screen-v2"
    result = json.loads((screen / "result.json").read_text())
    games = drop7.read_games(screen)
    first = result["arms"][0]
    scores = [game["score"] for game in games if game["arm"] == first["name"]]
    assert np.mean(scores) == pytest.approx(first["raw"]["mean"])
    contrasts = drop7.read_contrasts(screen)
    assert contrasts[0]["mean"] == pytest.approx(result["contrasts"][0]["mean"])
    log = drop7.read_training_log(formats / "training-v1")
    assert {record["event"] for record in log} == {"chunk", "validation"}
    for record in games + contrasts + log:
        assert not any(isinstance(value, dict | list) for value in record.values())
    with pytest.raises(drop7.Error, match="progress.jsonl"):
        drop7.read_training_log(screen)


def test_a_script_s_folder_keeps_its_setup_and_spares_other_files(tmp_path):
    for rate in 1, 2:  # nothing is written at first, so it may be mended
        with drop7.run_folder(tmp_path, ["model"], {"rate": rate}):
            if rate == 2:
                (tmp_path / "model").touch()
    (tmp_path / "notes").touch()
    for files, rate, cause in (["model"], 3, "rate has changed"), (["notes"], 2, "there already"):
        with (
            pytest.raises(drop7.Error, match=cause),
            drop7.run_folder(tmp_path, files, {"rate": rate}),
        ):
            pass


def test_labels_load_in_slices_and_are_what_the_search_found():
    labels = drop7.Labels(Path(__file__).parents[1] / "formats/labels-v1.d7l")
    assert (labels.seeds, labels.labeller["plays"]) == ("0x01000000:40", "value-tree")
    whole = labels[:]
    assert whole["boards"].shape == (len(labels), 7, 7)
    assert whole["luck"].shape == (len(labels), 7)
    assert np.array_equal(np.unique(whole["seeds"]), 0x01000000 + np.arange(40))
    assert 0 < whole["held_out"].mean() < 0.2
    for name, last in labels[-5:].items():
        assert np.array_equal(last, whole[name][-5:])
    assert len(labels[9:3]["values"]) == 0

    own = drop7.Leaf("value").evaluate(whole["boards"], whole["moves_until_rise"])
    assert 0 < np.abs(own - whole["values"]).mean() < 0.01 * own.mean()
    assert np.abs(whole["luck"].mean(axis=1)).max() < 0.05 * np.abs(whole["luck"]).max()
    with pytest.raises(drop7.Error, match="slice"):
        labels[::2]
    with pytest.raises(drop7.Error, match="is not a label"):
        drop7.Labels(__file__)
