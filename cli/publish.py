"""Upload a model, the demo or the tree-edit metric to the Hugging Face Hub."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a shipped name, a folder or a Hub id; or demo or tree_edit, for a Space")
    add("repo_id", metavar="REPO_ID", help="OWNER/NAME; it is created if need be")
    add("--private", action="store_true", help="make the repository private, and refuse one that is already public")
    add("--dry-run", action="store_true", help="list the files and their bytes, and upload nothing")


def run(args: Namespace) -> None:
    from paraform.hub.publishing import publish

    print(publish(args.model, args.repo_id, private=args.private, dry_run=args.dry_run))
