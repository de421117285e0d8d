"""Zip files that hold no dates, so that the same members give the same bytes."""

import io
import zipfile


def archive(members: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name in sorted(members):
            packed.writestr(zipfile.ZipInfo(name), members[name], zipfile.ZIP_DEFLATED)
    return file.getvalue()
