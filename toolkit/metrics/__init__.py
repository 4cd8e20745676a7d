"""`evaluate` modules, and the scores behind them."""
