import os
import tempfile
from pathlib import Path

from fleetgauge.warehouse.files.scratch import remove_abandoned, scratch_folder


def test_an_ingest_survives_another_that_sweeps_its_folder_as_it_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    rmdir = os.rmdir

    def after_the_other_has_opened_the_lock(path, **options):
        Path(path, "lock").touch()
        rmdir(path, **options)

    with monkeypatch.context() as patch, scratch_folder() as folder:
        remove_abandoned()
        assert folder.exists()
        patch.setattr(os, "rmdir", after_the_other_has_opened_the_lock)
    remove_abandoned()
    assert list(tmp_path.iterdir()) == []
