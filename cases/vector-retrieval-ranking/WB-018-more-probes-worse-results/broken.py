LOWEST_CODE = -4
HIGHEST_CODE = 3


def distance(left, right):
    return sum((a - b) ** 2 for a, b in zip(left, right, strict=True))


def quantise(value, step):
    code = (value + step // 2) // step
    return max(LOWEST_CODE, min(HIGHEST_CODE, code))


class Index:
    """An inverted file that keeps three bits for each axis of a point."""

    def __init__(self, centroids, step):
        self.centroids = centroids
        self.step = step
        self.cells = [{} for _ in centroids]

    def nearest_cells(self, point):
        cells = range(len(self.centroids))
        return sorted(cells, key=lambda cell: distance(point, self.centroids[cell]))

    def residual(self, point, cell):
        return [a - b for a, b in zip(point, self.centroids[cell], strict=True)]

    def encode(self, point, cell):
        return [quantise(value, self.step) for value in self.residual(point, cell)]

    def add(self, point_id, point):
        self.remove(point_id)
        cell = self.nearest_cells(point)[0]
        self.cells[cell][point_id] = self.encode(point, cell)

    def remove(self, point_id):
        for codes in self.cells:
            codes.pop(point_id, None)

    def search(self, query, probes, k):
        cells = self.nearest_cells(query)[:probes]
        target = self.encode(query, cells[0])
        hits = []
        for cell in cells:
            for point_id, code in self.cells[cell].items():
                hits.append((distance(target, code) * self.step**2, point_id))
        return [[point_id, gap] for gap, point_id in sorted(hits)[:k]]


def solve(centroids, step, operations):
    index = Index(centroids, step)
    answers = []
    for name, *arguments in operations:
        if name == "add":
            index.add(*arguments)
        elif name == "remove":
            index.remove(*arguments)
        else:
            answers.append(index.search(*arguments))
    return answers
