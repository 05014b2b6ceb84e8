import json
from datetime import UTC, datetime

import pytest

from tests.support import raw_rows, reference_data, refusal, rejects, take, write

LABELS = {"__name__": "DCGM_FI_DEV_GPU_TEMP", "instance": "n1:9400", "gpu": "2"}


def answer(tmp_path, result, **others):
    document = {"status": "success", "data": {"resultType": "matrix", "result": result}} | others
    return write(tmp_path / "answer.json", json.dumps(document, sort_keys=True, indent=1))


def points(workspace):
    rows = raw_rows(workspace, "telemetry")
    return sorted((row["ts"].replace(tzinfo=UTC).timestamp(), row["value"]) for row in rows)


def test_real_raw_samples(workspace):
    outcome = take(workspace, reference_data("prometheus/query_raw_gap_reset.json"))
    found = points(workspace)
    assert (outcome.source.rows, outcome.warnings) == (81, ())
    assert (found[0], found[-1]) == ((1797933000, 2360), (1797936000, 40))
    assert found[39:41] == [(1797933585, 2399), (1797935400, 0)]


def test_real_query_range_output_is_warned_of(workspace):
    (warning,) = take(workspace, reference_data("prometheus/query_range_gap_reset.json")).warnings
    assert "query_range" in warning
    assert len(points(workspace)) == 101


def test_a_real_error_is_one_sentence(workspace):
    sentence = refusal(workspace, reference_data("prometheus/error_too_many_points.json"))
    assert "11,000 points" in sentence
    assert "pull prometheus" in sentence


def test_an_error_after_other_answers_is_not_passed_over(workspace, tmp_path):
    path = answer(tmp_path, [{"metric": LABELS, "values": [[1772359200, "1"]] * 5_000}])
    path.write_text(path.read_text() + '{"status":"error","errorType":"timeout","error":"slow"}')
    assert "'slow'" in refusal(workspace, path)


def test_a_vector_with_sorted_keys(workspace, tmp_path):
    take(workspace, answer(tmp_path, [{"metric": LABELS, "value": [1772359200.123, "61.5"]}]))
    assert raw_rows(workspace, "telemetry", "node, gpu, ts, value") == [
        {"node": "n1", "gpu": "2", "ts": datetime(2026, 3, 1, 10, 0, 0, 123_000), "value": 61.5}
    ]


def test_no_value_is_null_and_a_malformed_point_is_a_reject(workspace, tmp_path):
    values = [[1772359200, "NaN"], [1772359201, "+Inf"], [1772359202], ["x", "1"], 7]
    take(workspace, answer(tmp_path, [{"metric": LABELS, "values": values}]), max_reject_share=1)
    assert points(workspace) == [(1772359200, None), (1772359201, None)]
    assert len(rejects(workspace)) == 3


def test_an_empty_and_partial_answer_says_so(workspace, tmp_path):
    warnings = take(workspace, answer(tmp_path, [], warnings=["store 2 is down"])).warnings
    assert "store 2 is down" in warnings[0]
    assert warnings[1] == "it holds no rows"


@pytest.mark.parametrize(
    ("result", "cause"),
    [([{"metric": {"gpu": "0"}, "value": [1, "1"]}], "no __name__"), ([1, "2"], "list of series")],
)
def test_what_a_function_made_is_refused(workspace, tmp_path, result, cause):
    assert cause in refusal(workspace, answer(tmp_path, result), format="prometheus-json")
