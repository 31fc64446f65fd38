"""Settings in, a trained model out. ``run.py`` shows the order of the stages."""
