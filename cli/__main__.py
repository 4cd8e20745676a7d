"""For `python -m paraform_cli` and `accelerate launch -m paraform_cli`."""

from paraform_cli.main import main

if __name__ == "__main__":
    main()
