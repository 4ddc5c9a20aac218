from crowdlens.cli.folder.settings import with_edits


def test_an_edited_grid_keeps_all_of_its_keys():
    edited = {"variants": {"aart": {"grid": {"alpha": ["0.1", "0.3"], "l2": ["0", "1"]}}}}
    assert with_edits(defaults={}, given={}, before={}, now=edited).settings == edited
