"""The experiment command: ``python -m silencer.main dataset=cora noise=random``."""

import hydra
from omegaconf import DictConfig

from silencer.experiment import launch
from silencer.experiment.sweep import Done, Failure


@hydra.main(config_path=launch.config_folder(), config_name="config", version_base="1.3")
def main(config: DictConfig) -> Done | Failure | None:
    return launch.run(config)


if __name__ == "__main__":
    launch.start(main)
