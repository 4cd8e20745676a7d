"""A wheel of the installed paraform. It is packed from the installed files, since users have no checkout."""

import base64
import hashlib
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# In an editable install, each of these lies in a folder of its own.
_PACKAGES = (
    "paraform",
    "paraform.configuration",
    "paraform.data_collators",
    "paraform.modeling",
    "paraform.space",
    "paraform_cli",
)
_WHEEL = "Wheel-Version: 1.0\nGenerator: paraform\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _package_files() -> dict[str, bytes]:
    files = {}
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(part == "__pycache__" or part.startswith(".") for part in parts):
                files["/".join([*package.split("."), *parts])] = path.read_bytes()
    return files


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(folder: Path) -> Path:
    installed = metadata.distribution("paraform")
    stem = f"paraform-{installed.version}"
    about = {name: installed.read_text(name) for name in ("entry_points.txt", "licenses/LICENSE")}
    about |= {"METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"), "WHEEL": _WHEEL}
    files = _package_files() | {f"{stem}.dist-info/{name}": text.encode() for name, text in about.items() if text}
    record = f"{stem}.dist-info/RECORD"
    files[record] = ("".join(_record_line(*item) for item in files.items()) + f"{record},,\n").encode()
    wheel = folder / f"{stem}-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            # With ZipInfo's fixed date, the same files give the same bytes, which the Hub does not store again.
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)
    return wheel


def dependencies() -> list[str]:
    """What the wheel needs, without its extras."""
    return [line for line in metadata.requires("paraform") or [] if "extra ==" not in line]
