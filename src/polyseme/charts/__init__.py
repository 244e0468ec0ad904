"""Pictures for reports, notebooks and the explorer alike."""
