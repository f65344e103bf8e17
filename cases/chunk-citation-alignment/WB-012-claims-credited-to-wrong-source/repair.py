import re

MARKER = re.compile(r"\[(\d+)\]")


def assign_labels(answer, sources):
    """Give the label to print for each cited chunk, and the pages in order of citation."""
    labels = {}
    references = []
    for number in map(int, MARKER.findall(answer)):
        if not 1 <= number <= len(sources):
            labels[number] = ""
            continue
        page = sources[number - 1]
        if page not in references:
            references.append(page)
        labels[number] = f"[{references.index(page) + 1}]"
    return labels, references


def rewrite(answer, labels):
    return MARKER.sub(lambda marker: labels[int(marker[1])], answer)


def solve(answer, sources):
    labels, references = assign_labels(answer, sources)
    return [rewrite(answer, labels), references]
