"""Uploading a model or a Space to the Hub, in one commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from paraform.hub.checkpoints import stage_checkpoint
from paraform.hub.spaces import SPACES, stage_space

_LOG_IN = "Run `hf auth login`, or set HF_TOKEN, with a token that may write"


def check_destination(repo_id: str, *, needs_token: bool = True) -> None:
    """All that can be refused without the network, so that a training run can ask before it starts."""
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise ValueError(f"{repo_id!r} cannot name a repository. Write OWNER/NAME. {error}") from None
    if needs_token and not get_token():
        raise OSError(f"Publishing needs a Hugging Face token, and there is none. {_LOG_IN}.")


@contextmanager
def _explained(repo_id: str) -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        reason = " ".join((error.server_message or error.response.reason_phrase).split()).rstrip(".")
        advice = f" {_LOG_IN} to it." if status in (401, 403) else ""
        raise OSError(f"The Hub refused the push to {repo_id} ({status}: {reason}).{advice}") from error
    except ValueError:
        raise
    except Exception as error:  # the client passes on the errors of its HTTP and upload libraries
        reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise OSError(
            f"The connection to the Hub failed while publishing {repo_id} ({reason}). "
            "A commit lands whole or not at all, so it is safe to publish again."
        ) from error


def _create(api: HfApi, repo_id: str, repo_type: str, private: bool) -> str:
    """The full id: the Hub adds the owner to a bare name."""
    sdk = "gradio" if repo_type == "space" else None
    repo_id = api.create_repo(
        repo_id, repo_type=repo_type, private=private or None, space_sdk=sdk, exist_ok=True
    ).repo_id
    if private and not api.repo_info(repo_id, repo_type=repo_type).private:  # `private` is ignored if it exists
        raise ValueError(f"{repo_id} already exists and is public, so nothing was uploaded. Make it private first.")
    return repo_id


def _listing(files: list[Path]) -> str:
    return "\n".join(f"{path.stat().st_size:>12,}  {path.name}" for path in files)


def publish(model: str | Path, repo_id: str, *, private: bool = False, dry_run: bool = False) -> str:
    """Upload a checkpoint (a shipped name, a folder or a Hub id), or the Space `demo` or `tree_edit`.

    Returns the repository's URL or, for a dry run, a line for each file. A `Path` always means a folder.
    """
    check_destination(repo_id, needs_token=not dry_run)
    repo_type = "space" if model in SPACES else "model"
    with TemporaryDirectory() as scratch:

        def stage(full_id: str) -> list[Path]:
            if repo_type == "space":
                stage_space(str(model), full_id, Path(scratch))
            else:
                stage_checkpoint(model, full_id, Path(scratch))
            return sorted(Path(scratch).iterdir())

        files = stage(repo_id)  # first, so that a bad checkpoint leaves no empty repository behind
        if dry_run:
            return _listing(files)
        api = HfApi()
        with _explained(repo_id):
            full_id = _create(api, repo_id, repo_type, private)
        if full_id != repo_id:
            files = stage(full_id)
        with _explained(full_id):
            operations = [CommitOperationAdd(path.name, path) for path in files]
            api.create_commit(full_id, operations, commit_message="Publish with paraform", repo_type=repo_type)
    return f"{api.endpoint}/{'spaces/' * (repo_type == 'space')}{full_id}"
