"""Writes a case's turns as each tool would. A turn is (start, end, speaker, text)."""

import csv
import io
import json
import textwrap
from datetime import timedelta
from xml.sax.saxutils import escape, quoteattr

from openpyxl import Workbook


def stamp(seconds, mark="."):
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{thousandths:03}"


def words_of(turn):
    start, end, _, text = turn
    words = text.split()
    step = (end - start) / len(words)
    return [(word, round(start + n * step, 3), round(start + (n + 1) * step, 3)) for n, word in enumerate(words)]


def wrapped(words, width):
    """Lines of timed words."""
    rest = iter(words)
    lines = textwrap.wrap(" ".join(w[0] for w in words), width, break_long_words=False, break_on_hyphens=False)
    return [[next(rest) for _ in line.split()] for line in lines]


def said(words):
    return " ".join(word for word, _, _ in words)


def stretches(turns, pause_s):
    """The words between long pauses, whoever spoke them."""
    found = []
    for turn in turns:
        if not found or not 0 <= turn[0] - found[-1][-1][2] <= pause_s:
            found.append([])
        found[-1] += words_of(turn)
    return found


def table(turns, delimiter=","):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("start", "end", "speaker", "text"), *turns])
    return content.getvalue()


def workbook(rows, **other_sheets):
    book, content = Workbook(), io.BytesIO()
    for sheet, cells in [(book.active, rows), *((book.create_sheet(name), x) for name, x in other_sheets.items())]:
        for row in cells:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def excel(turns):
    rows = [(timedelta(seconds=start), timedelta(seconds=end), *rest) for start, end, *rest in turns]
    return workbook([("Bay 2",), (), ("Start time", "End time", "Who", "Utterance"), *rows])


def vtt(cues):
    return "WEBVTT\n\n" + "".join(f"{n}\n{stamp(a)} --> {stamp(b)}\n{x}\n\n" for n, (a, b, x) in enumerate(cues, 1))


def srt(cues):
    return "".join(f"{n}\n{stamp(a, ',')} --> {stamp(b, ',')}\n{x}\n\n" for n, (a, b, x) in enumerate(cues, 1))


def zoom(turns):
    return vtt((start, end, f"{speaker}: {text}") for start, end, speaker, text in turns).replace("\n", "\r\n")


def teams(turns):
    lines = [(line, turn[2]) for turn in turns for line in wrapped(words_of(turn), 42)]
    return vtt((line[0][1], line[-1][2], f"<v {speaker}>{escape(said(line))}</v>") for line, speaker in lines)


def subtitles(turns):
    """Lines of one width, with no regard for who speaks."""
    lines = [line for stretch in stretches(turns, 1) for line in wrapped(stretch, 42)]
    return srt((line[0][1], line[-1][2], said(line)) for line in lines)


def youtube(turns):
    lines = wrapped(sorted((word for turn in turns for word in words_of(turn)), key=lambda word: word[1]), 38)
    ends = [*(line[0][1] - 0.01 for line in lines[1:]), lines[-1][-1][2]]
    content, above = "WEBVTT\nKind: captions\nLanguage: en\n\n", " "
    for line, end in zip(lines, ends, strict=True):
        timed = line[0][0] + "".join(f"<{stamp(start)}><c> {word}</c>" for word, start, _ in line[1:])
        content += f"{stamp(line[0][1])} --> {stamp(max(end, line[0][1]))} align:start\n{above}\n{timed}\n\n"
        content += f"{stamp(end)} --> {stamp(end + 0.01)} align:start\n{(above := said(line))}\n \n\n"
    return content


def whisper(turns, key="word", longest=120):
    """Each segment may hold several turns."""
    lines = [line for stretch in stretches(turns, 2) for line in wrapped(stretch, longest)]
    segments = [
        {"start": line[0][1], "end": line[-1][2], "text": f" {said(line)}"}
        | ({"words": [{key: f" {word}", "start": start, "end": end} for word, start, end in line]} if key else {})
        for line in lines
    ]
    return json.dumps({"text": "".join(each["text"] for each in segments), "segments": segments})


def whisper_api(turns):
    words = [word for turn in turns for word in words_of(turn)]
    bare = [{"word": word.strip(",.?!"), "start": start, "end": end} for word, start, end in words]
    return json.dumps({"task": "transcribe", "text": said(words), "words": bare})


def whisperx(turns):
    def word(text, start, end):
        return {"word": text} | ({} if text[0].isdigit() else {"start": start, "end": end, "score": 0.9})

    segments = [
        dict(zip(("start", "end", "speaker", "text"), turn, strict=True), words=[word(*x) for x in words_of(turn)])
        for turn in turns
    ]
    return json.dumps({"segments": segments})


def whisper_cpp(turns):
    spans = [({"from": round(start * 1000), "to": round(end * 1000)}, text) for start, end, _, text in turns]
    return json.dumps({"transcription": [{"offsets": offsets, "text": f" {text}"} for offsets, text in spans]})


def whisper_tsv(turns):
    return "start\tend\ttext\n" + "".join(f"{a * 1000:.0f}\t{b * 1000:.0f}\t{text}\n" for a, b, _, text in turns)


def audacity(turns):
    return "".join(f"{start:.6f}\t{end:.6f}\t{text}\n\\\t100.0\t900.0\n" for start, end, _, text in turns)


def eaf(tiers):
    """A tier is its attributes and its annotations: (start, end, text), or (the parent's tier:index, text)."""
    slots, body = [], ""
    for attributes, annotations in tiers:
        named = " ".join(f"{key}={quoteattr(x)}" for key, x in ({"LINGUISTIC_TYPE_REF": "lt"} | attributes).items())
        body += f"<TIER {named}>\n"
        for index, (*where, text) in enumerate(annotations):
            if where[1:]:
                slots += where
                kind, link = "ALIGNABLE", f'TIME_SLOT_REF1="ts{len(slots) - 1}" TIME_SLOT_REF2="ts{len(slots)}"'
            else:
                kind, link = "REF", f'ANNOTATION_REF="{where[0]}"'
            body += (
                f'<ANNOTATION><{kind}_ANNOTATION ANNOTATION_ID="{attributes["TIER_ID"]}:{index}" {link}>'
                f"<ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION>\n"
            )
        body += "</TIER>\n"
    order = "".join(f'<TIME_SLOT TIME_SLOT_ID="ts{n}" TIME_VALUE="{x * 1000:.0f}"/>\n' for n, x in enumerate(slots, 1))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">\n'
        f'<HEADER TIME_UNITS="milliseconds"/>\n<TIME_ORDER>{order}</TIME_ORDER>\n{body}</ANNOTATION_DOCUMENT>\n'
    )


def elan(turns):
    speakers = dict.fromkeys(turn[2] for turn in turns)
    return eaf(
        ({"TIER_ID": name, "PARTICIPANT": name}, [(a, b, text) for a, b, speaker, text in turns if speaker == name])
        for name in speakers
    )


WRITERS = {
    "table.csv": table,
    "table.tsv": lambda turns: table(turns, "\t").encode("utf-16"),
    "excel.xlsx": excel,
    "zoom.vtt": zoom,
    "teams.vtt": teams,
    "youtube.vtt": youtube,
    "subtitles.srt": subtitles,
    "whisper.json": whisper,
    "timestamped.json": lambda turns: whisper(turns, "text"),
    "api.json": whisper_api,
    "whisperx.json": whisperx,
    "cpp.json": whisper_cpp,
    "whisper.tsv": whisper_tsv,
    "elan.eaf": elan,
    "audacity.txt": audacity,
}


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
