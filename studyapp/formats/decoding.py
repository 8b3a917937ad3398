import chardet

from studyapp.formats.notes import FormatError

# What Windows, Excel and editors save. With rarer code pages in the running, short files are misread.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "big5", "cp932", "cp949"),
)


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise FormatError("This is a binary file, not text. Export it as CSV, text or an Anki package.")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise FormatError("Some of the file's characters are damaged. Save it again as UTF-8.") from error
