"""The `paraform` command. It imports torch only once the arguments are known to be good."""
