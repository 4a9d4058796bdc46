"""The AppStream data is valid."""
import re
import unittest

from project import BUILD, run


class Metainfo(unittest.TestCase):
    def test_is_valid(self):
        major = int(re.findall(r"\d+", run("appstreamcli", "--version"))[0])
        # Emberline has no web site, and AppStream 1 insists on one.
        allowed = ["--override=url-homepage-missing=info"] if major >= 1 else []
        run("appstreamcli", "validate", "--no-net", *allowed, BUILD / "ui/org.emberline.Emberline.metainfo.xml")


if __name__ == "__main__":
    unittest.main()
