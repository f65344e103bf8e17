from bisect import insort
from heapq import heappop, heappush


def distance(left, right):
    return sum((a - b) ** 2 for a, b in zip(left, right, strict=True))


class Beam:
    """The best (distance, node) hits so far, nearest first."""

    def __init__(self, width):
        self.width = width
        self.hits = []

    def offer(self, hit):
        insort(self.hits, hit)
        del self.hits[self.width :]

    def beats(self, hit):
        return bool(self.hits) and self.hits[-1] < hit


class Graph:
    def __init__(self, points, edges):
        self.points = points
        self.deleted = set()
        self.links = [set() for _ in points]
        for left, right in edges:
            self.links[left].add(right)
            self.links[right].add(left)

    def delete(self, node):
        self.deleted.add(node)
        for neighbour in self.links[node]:
            self.links[neighbour].discard(node)

    def search(self, query, width):
        """Walk from node 0 towards the query, best first."""
        beam = Beam(width)
        seen = set()
        frontier = []

        def see(node):
            seen.add(node)
            hit = (distance(self.points[node], query), node)
            heappush(frontier, hit)
            if node not in self.deleted:
                beam.offer(hit)

        see(0)
        while frontier and not beam.beats(frontier[0]):
            _, node = heappop(frontier)
            for neighbour in self.links[node] - seen:
                see(neighbour)
        return [node for _, node in beam.hits]


def solve(points, edges, operations):
    graph = Graph(points, edges)
    answers = []
    for name, *arguments in operations:
        if name == "delete":
            graph.delete(*arguments)
        else:
            answers.append(graph.search(*arguments))
    return answers
