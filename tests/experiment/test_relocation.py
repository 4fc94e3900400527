from silencer.experiment.tracking import store
from silencer.experiment.tracking.relocation import follow_move


def test_only_artifacts_that_lay_beside_the_database_follow_it(project):
    client = store.open_store()
    places = ["/old/mlruns/1", "s3://bucket/mlruns/2", "/elsewhere/3", "/old/mlruns/mine"]
    made = [client.create_run(client.create_experiment(place, place)).info for place in places]
    follow_move(store.DATABASE)
    for info, place in zip(made, [str(project / "mlruns/1"), *places[1:]], strict=True):
        assert client.get_experiment(info.experiment_id).artifact_location == place
        assert client.get_run(info.run_id).info.artifact_uri == f"{place}/{info.run_id}/artifacts"
