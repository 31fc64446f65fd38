"""Several processes that train one model: how they talk, and how their changes are merged."""
