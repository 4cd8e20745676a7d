"""Try the models in a browser, on a page that only this machine can reach."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from paraform_cli.options import at_least


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=at_least(1, int, 65535), help="default: the first free one from 7860")


def run(args: Namespace) -> None:
    if find_spec("gradio") is None:
        raise ImportError("The demo needs Gradio. In paraform's folder, run: pip install '.[demo]'")
    from paraform.space.demo import build
    from paraform.space.serving import launch

    try:
        page = launch(build(), "127.0.0.1", args.port)
    except OSError as error:
        if args.port and "empty port" in str(error):
            raise OSError(f"Port {args.port} cannot be used. Choose another with --port.") from error
        raise
    print(page.local_url, flush=True)
    page.block_thread()
