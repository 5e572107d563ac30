"""Experiments: many training runs, and reports that compare them. `runner.run_experiments` is the way in."""
