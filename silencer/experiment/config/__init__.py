"""From Hydra's config to the checked objects of one job."""
