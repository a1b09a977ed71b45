import newton_usd_schemas  # noqa: F401  Before any stage, or Newton would not see them later in this process.
import pytest


@pytest.fixture
def tuning(tmp_path):
    """Writes a tuning file with these rules, and gives its path."""

    def write(*rules):
        file = tmp_path / "tuning.yaml"
        file.write_text("rules:\n" + "".join(f"  - {rule}\n" for rule in rules))
        return str(file)

    return write
