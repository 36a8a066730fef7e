"""Builds plugins from text, as an outside author would."""
import re
import subprocess

from runner import BUILD, ROOT

KINDS = ["law", "detector", "solver", "bond", "shape", "boundary", "integrator", "output", "source", "field"]


def template(kind):
    return (ROOT / "sdk/templates" / kind / "my_plugin.c").read_text()


def changed(text, *pairs):
    """Each piece of text, whatever its spacing, is replaced by the one after it."""
    for old, new in zip(pairs[::2], pairs[1::2]):
        pattern = re.compile(r"\s+".join(map(re.escape, old.split())))
        assert pattern.search(text), old
        text = pattern.sub(lambda _: new, text, count=1)
    return text


def compile_plugin(text, path, *more):
    path.parent.mkdir(exist_ok=True)
    subprocess.run(
        ["cc", "-O1", "-shared", "-fPIC", "-ffp-contract=off", '-DSCREE_VERSION="1"', "-DSCREE_ONE_WIDTH",
         "-I", ROOT / "sdk/include", "-o", path, "-x", "c", "-", "-x", "none", *more,
         BUILD / "lib/libscree_sdk.a", "-lm"],
        input=text, text=True, check=True,
    )
    return path
