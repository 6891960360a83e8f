"""The formats of the Senseval and SemEval tasks."""
