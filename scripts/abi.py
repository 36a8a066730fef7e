#!/usr/bin/python3
"""Checks that the SDK's headers keep the layout recorded in sdk/abi.txt.

    abi.py [--include FOLDER]    compare
    abi.py --record              for a release: write what is there now, if it keeps what was
"""
import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[1]
RECORD = ROOT / "sdk/abi.txt"
# The host copes with a shorter one of these from a plugin or a caller, or it makes them and the other side only reads.
MAY_GROW = {f"scree_{name}" for name in """shape detector law solver integrator boundary source output field bond
    options state host world results snapshot particles link_block module_table""".split()}
# These never cross between two binaries.
PRIVATE = {f"scree_{name}" for name in """mesh nearest batch law_place carried_sheet contact link body field_body
    start_heights""".split()}
UNSETTLED = {"SCREE_KIND_COUNT"}


def name_of(entry: Any) -> str:
    return str(entry.attributes["DW_AT_name"].value.decode()) if "DW_AT_name" in entry.attributes else ""


def number(entry: Any, name: str) -> int:
    return int(entry.attributes["DW_AT_" + name].value)


def members(struct: Any) -> Iterator[tuple[str, str]]:
    for member in struct.iter_children():
        yield name_of(member), f"{number(member, 'data_member_location')} {type_of(member)}"


def type_of(entry: Any) -> str:
    """Spelled out through its typedefs, and without const, which changes no layout."""
    if "DW_AT_type" not in entry.attributes:
        return "void"
    inner = entry.get_DIE_from_attribute("DW_AT_type")
    if inner.tag in ("DW_TAG_typedef", "DW_TAG_const_type"):
        return type_of(inner)
    if inner.tag == "DW_TAG_pointer_type":
        return type_of(inner) + "*"
    if inner.tag == "DW_TAG_array_type":
        return type_of(inner) + "".join(f"[{number(bound, 'upper_bound') + 1}]" for bound in inner.iter_children())
    if inner.tag == "DW_TAG_subroutine_type":
        return f"{type_of(inner)}({', '.join(map(type_of, inner.iter_children()))})"
    return name_of(inner) or "{" + "; ".join(" ".join(member) for member in members(inner)) + "}"


def describe(entry: Any) -> Iterator[tuple[str, str]]:
    name = name_of(entry)
    if entry.tag == "DW_TAG_enumeration_type" and name.startswith(("scree_", "limits")):
        yield from ((name_of(item), str(number(item, "const_value"))) for item in entry.iter_children())
    elif entry.tag == "DW_TAG_typedef" and name.startswith("function_"):
        yield name.removeprefix("function_"), type_of(entry)
    elif entry.tag == "DW_TAG_structure_type" and name.startswith("scree_") and name not in PRIVATE:
        if "DW_AT_byte_size" in entry.attributes:
            yield name, f"size {number(entry, 'byte_size')}"
        yield from ((f"{name}.{member}", place) for member, place in members(entry))


def read_layout(include: Path) -> dict[str, str]:
    headers = sorted(include.glob("scree/*.h"))
    text = "".join(header.read_text() for header in headers)
    source = "".join(f"#include <scree/{header.name}>\n" for header in headers)
    for function in re.findall(r"^SCREE_API [^(]*?(\w+)\(", text, re.M):
        source += f"typedef __typeof__({function}) function_{function};\n"
    limits = re.findall(r"#define SCREE_(ABI|REVISION|BLOCK|WORKSPACES|MAX_\w+) ", text)
    limits += re.findall(r"SCREE_(\w+_PART) =", text)
    source += "enum limits {" + ", ".join(f"{name} = SCREE_{name}" for name in limits) + "};\n"
    with tempfile.NamedTemporaryFile() as built:
        subprocess.run(["gcc", "-g", "-fno-eliminate-unused-debug-types", "-shared", "-I", include, "-o", built.name,
                        "-x", "c", "-"], input=source, text=True, check=True)
        with open(built.name, "rb") as file:
            unit = next(ELFFile(file).get_dwarf_info().iter_CUs()).get_top_DIE()
            layout = {key: value for entry in unit.iter_children() for key, value in describe(entry)
                      if key not in UNSETTLED}
    return layout | {name: "ability" for name in re.findall(r'#define SCREE_\w+ "(scree\.\S+)"', text)}


def find_faults(released: dict[str, str], now: dict[str, str], is_release: bool) -> Iterator[str]:
    if now["ABI"] != released["ABI"]:
        if not is_release:
            yield "SCREE_ABI has changed; record the new layout with --record"
        return
    for key, value in released.items():
        if key != "REVISION" and key not in MAY_GROW and now.get(key) != value:
            yield f"{key} {value} was released, and is now {now.get(key, 'gone')}"
    added = sorted(now.keys() - released.keys())
    for key in added:
        struct = key.split(".")[0]
        if struct in released and int(now[key].split()[0]) < int(released[struct].split()[1]):
            yield f"{key} lies within the released size, where an older binary has padding"
    if int(now["REVISION"]) < int(released["REVISION"]) + bool(added):
        yield f"SCREE_REVISION must rise past the released one, for what is new: {', '.join(added)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--include", type=Path, default=ROOT / "sdk/include")
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    now = read_layout(arguments.include)
    released = dict(line.split(" ", 1) for line in RECORD.read_text().splitlines())
    faults = list(find_faults(released, now, arguments.record))
    if faults:
        sys.exit("\n".join(faults))
    if arguments.record:
        RECORD.write_text("".join(f"{key} {value}\n" for key, value in now.items()))


if __name__ == "__main__":
    main()
