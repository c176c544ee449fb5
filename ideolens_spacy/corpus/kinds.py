"""Which format a file is in."""

from ..errors import IdeoLensError
from .header import names_text_column, split_roughly
from .options import ReadOptions
from .source import BOM, Source

FORMAT_BY_ENDING = {
    "txt": "txt",
    "text": "txt",
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
    "xlsx": "xlsx",
    "parquet": "parquet",
    "spacy": "docbin",
    "xml": "tei",
    "html": "html",
    "htm": "html",
    "pdf": "pdf",
    "docx": "docx",
}
FORMATS = (*dict.fromkeys(FORMAT_BY_ENDING.values()), "lines")
TABLE_FORMATS = frozenset({"csv", "tsv", "jsonl", "json", "xlsx", "parquet", "docbin", "lines"})


def format_of(source: Source, options: ReadOptions) -> str:
    if options.format:
        if options.format not in FORMATS:
            raise IdeoLensError(f"--format: {options.format!r} is not one of {', '.join(FORMATS)}")
        return options.format
    if source.ending and source.ending not in FORMAT_BY_ENDING:
        raise IdeoLensError(
            f"{source.name}: files ending in .{source.ending} are not read; save it in another "
            f"format, or name its format with --format ({', '.join(FORMATS)})"
        )
    by_ending = FORMAT_BY_ENDING.get(source.ending, "txt")
    return _format_by_first_line(source, options) if by_ending == "txt" else by_ending


def _format_by_first_line(source: Source, options: ReadOptions) -> str:
    """Pipes have no ending, and Excel saves tab-separated tables as .txt."""
    with source.open_text(options.encoding, lambda message: None) as file:
        start = file.read(4000).removeprefix(BOM).lstrip()
    first_line = next(iter(start.splitlines()), "")
    if not source.ending and "".join(start.split()).startswith(('{"', '[{"')):
        return "json" if start.startswith("[") or first_line.strip() == "{" else "jsonl"
    cells = split_roughly(first_line)
    # "Speech, 3 May" may well be the title of a text file, so there only tabs count.
    could_be_table = "\t" in first_line or (not source.ending and len(start.splitlines()) > 1)
    if could_be_table and names_text_column(cells, options.text_column):
        return "tsv" if "\t" in first_line else "csv"
    return "txt"
