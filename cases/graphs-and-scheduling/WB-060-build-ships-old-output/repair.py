def run_tool(tool, texts):
    joined = "".join(texts)
    return joined.replace(" ", "") if tool == "minify" else joined


class Project:
    def __init__(self, sources, rules):
        self.files = dict(sources)
        self.tools = {target: tool for target, (tool, _) in rules.items()}
        self.inputs = {target: inputs for target, (_, inputs) in rules.items()}
        self.readers = {name: [] for name in [*sources, *rules]}
        for target, inputs in self.inputs.items():
            for name in inputs:
                self.readers[name].append(target)
        self.stale = set()

    def write(self, name, text):
        if self.files.get(name) != text:
            self.files[name] = text
            self.stale.update(self.readers[name])

    def delete(self, target):
        self.files.pop(target, None)

    def plan(self, name, order):
        """Extend the keys of order with the targets that name needs, inputs first."""
        if name in self.inputs and name not in order:
            for needed in self.inputs[name]:
                self.plan(needed, order)
            order[name] = None
        return order

    def outdated(self, target):
        return target not in self.files or target in self.stale

    def build(self, goal):
        ran = []
        for target in self.plan(goal, {}):
            if self.outdated(target):
                texts = [self.files[name] for name in self.inputs[target]]
                self.write(target, run_tool(self.tools[target], texts))
                ran.append(target)
                self.stale.discard(target)
        return [ran, self.files[goal]]


def solve(sources, rules, steps):
    project = Project(sources, rules)
    builds = []
    for action, *arguments in steps:
        if action == "edit":
            project.write(*arguments)
        elif action == "delete":
            project.delete(*arguments)
        else:
            builds.append(project.build(*arguments))
    return builds
